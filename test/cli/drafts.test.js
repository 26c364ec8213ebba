// What a killed `export --out` or `scan --out` leaves, and what the next run does with it.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import t from 'tap';
import { FolderDraft } from '../../dist/cli/results/draft.js';
import { openResultFolders } from '../../dist/cli/results/folder.js';
import { ScanFolder } from '../../dist/cli/scan/folder.js';
import { failsWith } from '../support/assertions.js';
import { scratch } from '../support/cli.js';
import { scannedFolder } from '../support/folders.js';

const nextRun = (folder) => FolderDraft.during(folder, 'full', async () => {});

/** Gives the name of the draft that it leaves. */
function killWhileWriting(folder) {
  const before = readdirSync(folder);
  const program = `
    import { FolderDraft } from '${new URL('../../dist/cli/results/draft.js', import.meta.url)}';
    await FolderDraft.during(process.argv[1], 'sieved', async (draft) => {
      await draft.writeRows([]);
      process.kill(process.pid, 'SIGKILL');
    });`;
  spawnSync(process.execPath, ['--input-type=module', '-e', program, folder]);
  return readdirSync(folder).find((name) => !before.includes(name));
}

t.test('no reader takes the draft of a killed run for a result, and the next run clears it', async (t) => {
  const folder = scratch(t);
  const draft = killWhileWriting(folder);
  t.strictSame(readdirSync(join(folder, draft, 'files')), ['finds.csv', 'units.csv']);
  await failsWith(t, openResultFolders([folder]), {
    message: `There is no file ${join(folder, 'manifest.json')}, which a result folder needs.`,
  });
  await nextRun(folder);
  t.strictSame(readdirSync(folder), []);
});

t.test('the draft of a run that is still writing stays', async (t) => {
  const folder = scratch(t);
  await FolderDraft.during(folder, 'full', async (draft) => {
    await draft.writeRows([]);
    await nextRun(folder);
    t.strictSame([readdirSync(folder), readdirSync(draft.path)], [[basename(dirname(draft.path))], ['units.csv']]);
  });
});

t.test("a scan clears an old draft too, but nothing that is the user's, whatever its name", async (t) => {
  const [folder, elsewhere] = [scratch(t), scratch(t)];
  const draft = killWhileWriting(folder);
  writeFileSync(join(folder, draft, 'notes.txt'), 'mine');
  mkdirSync(join(folder, 'unfinished-backup'));
  writeFileSync(join(folder, 'unfinished-backup', 'units.csv'), 'mine');
  const linked = join(elsewhere, killWhileWriting(elsewhere));
  symlinkSync(linked, join(folder, 'unfinished-linked'), 'junction');
  await scannedFolder(t, 1, 100, { path: folder });
  t.strictSame(
    [readdirSync(join(folder, draft)), readFileSync(join(folder, 'unfinished-backup', 'units.csv'), 'utf8')],
    [['notes.txt'], 'mine'],
  );
  t.strictSame(readdirSync(linked), ['collatz-draft.lock', 'files']);
});

t.test('a scan that was killed as it saved, and again as it finished, leaves only its result', async (t) => {
  const folder = await scannedFolder(t, 1, 100);
  const whole = readdirSync(folder);
  killWhileWriting(folder);
  for (const name of ['unfinished.bin', 'unfinished.bin.draft']) writeFileSync(join(folder, name), '');
  const again = new ScanFolder(
    folder,
    { kind: 'sieved', start: 1n, count: 99n, shard: { index: 0, of: 1 } },
    scratch(t),
  );
  t.strictSame([await again.take(), readdirSync(folder)], [undefined, whole]);
  again.release();
});
