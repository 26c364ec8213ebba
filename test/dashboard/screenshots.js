// `node test/dashboard/screenshots.js FOLDER [PAGE...]` saves each page with sample data: on a desktop and a phone,
// light and dark. FOLDER/dashboard.png is the README's picture.
import { join } from 'node:path';
import { ADMIN, testServer } from '../support/server.js';
import { DESKTOP, launch, openPage, PHONE, signIn, visit } from './browser.js';
import { addSample, PAGES } from './sample.js';

const [folder = 'screenshots', ...only] = process.argv.slice(2);
const wanted = Object.entries(PAGES).filter(([name]) => only.length === 0 || only.includes(name));
const teardowns = [];

async function saveAll(browser, url, look, options) {
  const { page, problems } = await openPage(browser, url, options);
  const save = async (name, address) => {
    await visit(page, address);
    await page.screenshot({ path: join(folder, `${name}-${look}.png`), fullPage: true });
  };
  for (const [name, address] of wanted) await save(name, address);
  await signIn(page, ADMIN);
  for (const [name, address] of wanted)
    if (['admin', 'user', 'host', 'disputed', 'stuck'].includes(name)) await save(`${name}-signed-in`, address);
  for (const problem of problems) console.error(problem);
  await page.close();
}

async function saveForReadme(browser, url) {
  const { page } = await openPage(browser, url);
  await visit(page, '');
  await page.locator('.away').evaluate((banner) => {
    banner.append(
      Object.assign(document.createElement('p'), {
        textContent: 'Sample data: these users, devices, speeds and totals are made up.',
      }),
    );
    Object.assign(banner.firstChild.style, {
      padding: '4px',
      marginBottom: '12px',
      textAlign: 'center',
      fontSize: '13px',
      background: '#fbecc5',
    });
  });
  const { y } = await page.getByRole('region', { name: 'Longest trajectories' }).boundingBox();
  await page.screenshot({
    path: join(folder, 'dashboard.png'),
    fullPage: true,
    clip: { x: 0, y: 0, width: DESKTOP.width, height: y - 1 },
  });
}

try {
  const server = await testServer({ teardown: (step) => teardowns.unshift(step) });
  await addSample(server);
  const browser = await launch();
  teardowns.unshift(() => browser.close());
  for (const [size, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    for (const colorScheme of ['light', 'dark']) {
      await saveAll(browser, server.url, `${size}-${colorScheme}`, { viewport, colorScheme });
    }
  }
  await saveForReadme(browser, server.url);
} finally {
  for (const step of teardowns) await step();
}
