// Tests are plain JavaScript over the build. This type-checks their imports, and nothing else, against the source:
// so a file that moves, or an export that is renamed, fails at once, also for a test that is slow or skipped.
import ts from 'typescript';

const options = { allowJs: true, checkJs: true, noEmit: true, skipLibCheck: true, module: ts.ModuleKind.NodeNext };
const tests = ts.sys.readDirectory('test', ['.js'], ['test/fixtures']);

const host = ts.createCompilerHost(options);
host.resolveModuleNameLiterals = (names, importer) =>
  names.map(({ text }) => {
    // An old build may still hold a file whose source is gone.
    const source = text === 'collatz-grid' ? ts.sys.resolvePath('index.js') : text.replace(/\/dist(\/web)?/, '');
    return ts.resolveModuleName(source, importer, options, host, undefined, undefined, ts.ModuleKind.ESNext);
  });
const program = ts.createProgram(tests, options, host);

const faults = tests.flatMap((test) => {
  const file = program.getSourceFile(test);
  const imports = file.statements.filter((node) => node.moduleSpecifier?.text.match(/^(\.|collatz-grid$)/));
  const inImport = ({ start }) => imports.some(({ pos, end }) => start >= pos && start < end);
  return program.getSemanticDiagnostics(file).filter(inImport);
});
process.stderr.write(ts.formatDiagnostics(faults, host));
process.exitCode = faults.length > 0 ? 1 : 0;
