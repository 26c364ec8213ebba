import type { Command } from 'commander';
import { type Project, projectReply } from '../../core/protocol/project.js';
import type { Session } from '../session.js';
import { type Columns, fields } from '../terminal/table.js';

const PROJECT: Columns<Project> = {
  name: (project) => project.name,
  description: (project) => project.description,
  contact: (project) => project.contact,
  notice: (project) => project.notice,
};

export function defineProject(admin: Command, session: Session): void {
  admin
    .command('project')
    .description("show or set the project's name, description, contact and notice; '' clears one")
    .option('--name <text>', "the dashboard's title")
    .option('--description <text>', 'what the project is for, and who runs it')
    .option('--contact <text>', 'how to reach the admin, such as an email address')
    .option('--notice <text>', 'news, shown on the dashboard and once by each worker')
    .action(async (body: Partial<Project>) => {
      const project =
        Object.keys(body).length > 0
          ? await session.call('PUT', '/v1/admin/project', projectReply, { body })
          : await session.call('GET', '/v1/project', projectReply);
      session.print(project, () => fields(project, PROJECT));
    });
}
