// A project for `dotnet test` that needs no package: it is its own test adapter, so the SDK's VSTest prints the results.

import { type Runner, source } from './project.ts';

const PROJECT = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <AssemblyName>Cart.TestAdapter</AssemblyName>
    <ImplicitUsings>enable</ImplicitUsings>
    <GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles>
    <IsTestProject>true</IsTestProject>
    <UseSharedCompilation>false</UseSharedCompilation>
  </PropertyGroup>
  <ItemGroup>
    <Reference Include="$(MSBuildToolsPath)/Microsoft.VisualStudio.TestPlatform.ObjectModel.dll" />
    <Reference Include="$(MSBuildToolsPath)/testhost.dll" />
  </ItemGroup>
</Project>
`;

const ADAPTER = `using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

[FileExtension(".dll"), DefaultExecutorUri("executor://cart"), ExtensionUri("executor://cart")]
public class Adapter : ITestDiscoverer, ITestExecutor {
  public void DiscoverTests(IEnumerable<string> a, IDiscoveryContext b, IMessageLogger c, ITestCaseDiscoverySink d) {}
  public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle) {
    foreach (var method in typeof(CartTest).GetMethods().Where(method => method.IsStatic)) {
      var test = new TestCase("CartTest." + method.Name, new Uri("executor://cart"), sources.First());
      var result = new TestResult(test) { Outcome = TestOutcome.Passed, Duration = TimeSpan.FromMilliseconds(1) };
      try {
        method.CreateDelegate<Action>()();
      } catch (Exception error) {
        result.Outcome = error is NotSupportedException ? TestOutcome.Skipped : TestOutcome.Failed;
        result.ErrorMessage = error.Message;
        result.ErrorStackTrace = error.StackTrace.Split('\\n')[0];
      }
      handle.RecordResult(result);
    }
  }
}
`;

export const DOTNET: Runner = {
  name: 'dotnet',
  command: 'dotnet test --disable-build-servers',
  version: 'dotnet --version',
  isOptional: true,
  files: (tests) => ({
    'Cart.csproj': PROJECT,
    'nuget.config': '<configuration><packageSources><clear /></packageSources></configuration>\n',
    'Adapter.cs': ADAPTER,
    'CartTest.cs': `public class CartTest {\n${source(tests, {
      pass: 'public static void NAME() {}',
      mismatch: 'public static void NAME() { throw new Exception("Assert.Equal() Failure: 1 is not 2"); }',
      throw: 'public static void NAME() { throw new IOException("disk is full"); }',
      skip: 'public static void NAME() { throw new NotSupportedException(); }',
      broken: 'public static void NAME() { missing(); }',
    })}}\n`,
  }),
};
