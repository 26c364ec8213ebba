import { type Command, Option } from 'commander';
import { quoted } from '../../core/numbers.js';
import {
  type Competition,
  competitionReply,
  type Standing,
  standingsReply,
  type Team,
  teamReply,
} from '../../core/protocol/credit.js';
import { named } from '../../core/protocol/names.js';
import { type Confirmation, requireYes, yesOption } from '../confirm.js';
import { listCommand, type Session } from '../session.js';
import { type Columns, decimal, fields, minute, table } from '../terminal/table.js';

export const TEAM: Columns<Team> = {
  id: (team) => team.id,
  name: (team) => team.name,
  founder: (team) => team.founder.name,
  members: (team) => team.members,
  credit: (team) => decimal(team.credit),
};

const COMPETITION: Columns<Competition> = {
  id: (competition) => competition.id,
  name: (competition) => competition.name,
  start: (competition) => minute(competition.start),
  end: (competition) => minute(competition.end),
  state: (competition) => competition.state,
  teams: (competition) => competition.teams?.length ?? 'all',
};

const STANDING: Columns<Standing> = {
  rank: (standing) => standing.rank,
  team: (standing) => standing.name,
  credit: (standing) => decimal(standing.credit),
};

export function defineTeams(admin: Command, session: Session): void {
  const teams = admin.command('teams').alias('team').description('list, rename and delete teams');
  listCommand(teams, 'list the teams').action((options) => session.list('/v1/teams', teamReply, TEAM, options));
  teams
    .command('rename <team> <name>')
    .description('give a team another name')
    .action(async (typed: string, name: string) => {
      const path = `/v1/admin/teams/${await session.idOf('team', typed)}`;
      session.print(await session.call('PATCH', path, teamReply, { body: { name } }), (team) => fields(team, TEAM));
    });
  teams
    .command('delete <team>')
    .description('delete a team. Its members keep their own credit')
    .addOption(yesOption())
    .action(async (typed: string, options: Confirmation) => {
      const team = await session.call('GET', `/v1/teams/${await session.idOf('team', typed)}`, teamReply);
      requireYes(options, `delete team ${team.id}, ${quoted(team.name)}, with its credit of ${decimal(team.credit)}`);
      session.print(await session.call('DELETE', `/v1/admin/teams/${team.id}`, named), () => 'The team is deleted.');
    });
}

interface CompetitionOptions {
  name?: string;
  start?: string;
  end?: string;
  team?: string[];
  allTeams?: boolean;
}

const withPeriodAndTeams = (command: Command, required: boolean): Command =>
  command
    .addOption(new Option('--start <time>', 'such as 2027-03-01 or 2027-03-01T18:00:00Z').makeOptionMandatory(required))
    .addOption(new Option('--end <time>', 'the first moment that does not count').makeOptionMandatory(required))
    .option('--team <teams...>', 'the teams that take part')
    .addOption(new Option('--all-teams', 'let every team take part, as is the default').conflicts('team'));

export function defineCompetitions(admin: Command, session: Session): void {
  const competitions = admin.command('competitions').alias('competition').description('contests between teams');
  const pathOf = async (typed: string): Promise<string> =>
    `/v1/admin/competitions/${await session.idOf('competition', typed)}`;
  async function send(method: 'POST' | 'PATCH', path: string, { team, allTeams, ...rest }: CompetitionOptions) {
    const teams = allTeams ? null : team && (await Promise.all(team.map((typed) => session.idOf('team', typed))));
    const competition = await session.call(method, path, competitionReply, { body: { ...rest, teams } });
    session.print(competition, () => fields(competition, COMPETITION));
  }

  listCommand(competitions, 'list the competitions').action((options) =>
    session.list('/v1/competitions', competitionReply, COMPETITION, options),
  );
  competitions
    .command('show <competition>')
    .description('show the standings')
    .action(async (typed: string) => {
      const reply = await session.call(
        'GET',
        `/v1/competitions/${await session.idOf('competition', typed)}`,
        standingsReply,
      );
      session.print(reply, () => `${fields(reply, COMPETITION)}\n\n${table(reply.standings, STANDING)}`);
    });
  withPeriodAndTeams(competitions.command('create <name>').description('create a competition'), true).action(
    (name: string, options: CompetitionOptions) => send('POST', '/v1/admin/competitions', { ...options, name }),
  );
  withPeriodAndTeams(competitions.command('change <competition>').description('change a competition'), false)
    .option('--name <name>', 'another name')
    .action(async (typed: string, options: CompetitionOptions) => send('PATCH', await pathOf(typed), options));
  competitions
    .command('delete <competition>')
    .description('delete a competition; no credit changes')
    .action(async (typed: string) =>
      session.print(
        await session.call('DELETE', await pathOf(typed), competitionReply),
        () => 'The competition is deleted.',
      ),
    );
}
