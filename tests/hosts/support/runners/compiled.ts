// Projects for the test runners of compiled languages.

import { DOTNET } from './dotnet.ts';
import { type Runner, source, type Tests } from './project.ts';

const crate = (tests: Tests) => ({
  'Cargo.toml': '[package]\nname = "cart"\nedition = "2021"\n',
  'src/lib.rs': source(tests, {
    pass: '#[test] fn NAME() {}',
    mismatch: '#[test] fn NAME() { assert_eq!(1, 2); }',
    throw: '#[test] fn NAME() { panic!("disk is full"); }',
    skip: '#[test] #[ignore] fn NAME() {}',
    broken: '#[test] fn NAME() { missing(); }',
  }),
});

function goModule(tests: Tests): Record<string, string> {
  const files: Record<string, string> = { 'go.mod': 'module cart\n', 'cart.go': 'package cart\n' };
  const body = source(tests, {
    pass: 'func Test_NAME(t *testing.T) { t.Run("part", func(t *testing.T) {}) }',
    mismatch: 'func Test_NAME(t *testing.T) { t.Errorf("got 1, want 2") }',
    throw: 'func Test_NAME(t *testing.T) { t.Fatal("disk is full") }',
    skip: 'func Test_NAME(t *testing.T) { t.Skip() }',
    broken: 'func Test_NAME(t *testing.T) { missing() }',
  });
  if (body) files['cart_test.go'] = `package cart\nimport "testing"\n${body}`;
  return files;
}

function junitClass(tests: Tests): Record<string, string> {
  const body = source(tests, {
    pass: '@Test public void NAME() {}',
    mismatch: '@Test public void NAME() { Assert.assertEquals(2, 1); }',
    throw: '@Test public void NAME() { throw new IllegalStateException("disk is full"); }',
    skip: '@Ignore @Test public void NAME() {}',
    broken: '@Test public void NAME() { missing(); }',
  });
  return body ? { 'src/test/java/CartTest.java': `import org.junit.*;\npublic class CartTest {\n${body}}\n` } : {};
}

// The versions are those of Debian's Maven repository, which needs no network.
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>cart</artifactId><version>1</version>
  <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency>
  </dependencies>
  <build><plugins>
    <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.0</version></plugin>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version></plugin>
  </plugins></build>
</project>
`;

const GRADLE_BUILD = `plugins { id 'java' }
dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }
`;

const cmakeProject = (tests: Tests) => ({
  'CTestTestfile.cmake': source(tests, {
    pass: 'add_test(NAME true)',
    mismatch: 'add_test(NAME sh -c "echo got 1, want 2; exit 1")',
    throw: 'add_test(NAME sh -c "echo disk is full; exit 2")',
    skip: 'add_test(NAME false)\nset_tests_properties(NAME PROPERTIES SKIP_RETURN_CODE 1)',
    broken: 'add_test(NAME',
  }),
});

export const COMPILED_RUNNERS: Runner[] = [
  { name: 'cargo', command: 'cargo test', version: 'cargo -V', files: crate },
  {
    name: 'nextest',
    command: 'cargo nextest run --no-fail-fast',
    version: 'cargo nextest -V',
    isOptional: true,
    files: crate,
  },
  { name: 'go', command: 'go test ./...', version: 'go version', files: goModule },
  { name: 'go-verbose', command: 'go test -v ./...', version: 'go version', files: goModule },
  { name: 'gotestsum', command: 'gotestsum', version: 'gotestsum --version', files: goModule },
  {
    name: 'maven',
    command: 'mvn --offline --batch-mode -DforkCount=0 -Dmaven.repo.local="$TEST_MAVEN_REPOSITORY" test',
    typed: 'mvn test',
    version: 'mvn --batch-mode -v',
    files: (tests) => ({ 'pom.xml': POM, ...junitClass(tests) }),
  },
  {
    name: 'gradle',
    command: 'gradle --offline test',
    version: 'gradle -v | grep ^Gradle',
    stop: 'gradle --stop',
    isOptional: true,
    files: (tests) => ({ 'build.gradle': GRADLE_BUILD, ...junitClass(tests) }),
  },
  {
    name: 'junit',
    command:
      'export CLASSPATH=/usr/share/java/junit4.jar:.; javac -d . src/test/java/CartTest.java && java org.junit.runner.JUnitCore CartTest',
    typed: 'java org.junit.runner.JUnitCore CartTest',
    version: 'java -cp /usr/share/java/junit4.jar org.junit.runner.JUnitCore',
    files: junitClass,
  },
  { name: 'ctest', command: 'ctest --output-on-failure', version: 'ctest --version', files: cmakeProject },
  DOTNET,
];
