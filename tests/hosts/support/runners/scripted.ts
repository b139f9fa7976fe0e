// Projects for the test runners of Python, Ruby, PHP, Elixir and the shell.

import { type Runner, source, type Tests } from './project.ts';

const pytestProject = (tests: Tests) => ({
  'test_cart.py': `import pytest\n${source(tests, {
    pass: 'def test_NAME(): pass',
    mismatch: 'def test_NAME(): assert 1 == 2',
    throw: 'def test_NAME(): raise OSError("disk is full")',
    skip: 'def test_NAME(): pytest.skip()',
    broken: 'import missing',
  })}`,
});

const unittestProject = (tests: Tests) => ({
  'test_cart.py': `import unittest\nclass Cart(unittest.TestCase):\n  pass\n${source(tests, {
    pass: '  def test_NAME(self): pass',
    mismatch: '  def test_NAME(self): self.assertEqual(1, 2)',
    throw: '  def test_NAME(self): raise OSError("disk is full")',
    skip: '  def test_NAME(self): self.skipTest("later")',
    broken: 'import missing',
  })}`,
});

const rspecProject = (tests: Tests) => ({
  'spec/cart_spec.rb': `RSpec.describe 'Cart' do\n${source(tests, {
    pass: "it('NAME') {}",
    mismatch: "it('NAME') { expect(1).to eq(2) }",
    throw: "it('NAME') { raise IOError, 'disk is full' }",
    skip: "xit('NAME') {}",
    broken: 'Missing.load',
  })}end\n`,
});

const minitestProject = (tests: Tests) => ({
  'cart_test.rb': `require 'minitest/autorun'\nclass CartTest < Minitest::Test\n${source(tests, {
    pass: 'def test_NAME; assert true; end',
    mismatch: 'def test_NAME; assert_equal 2, 1; end',
    throw: "def test_NAME; raise IOError, 'disk is full'; end",
    skip: 'def test_NAME; skip; end',
    broken: 'Missing.load',
  })}end\n`,
});

function phpunitProject(tests: Tests): Record<string, string> {
  const body = source(tests, {
    pass: 'function test_NAME() { $this->assertTrue(true); }',
    mismatch: 'function test_NAME() { $this->assertSame(2, 1); }',
    throw: 'function test_NAME() { throw new RuntimeException("disk is full"); }',
    skip: 'function test_NAME() { $this->markTestSkipped(); }',
    broken: 'use Missing;',
  });
  return body ? { 'CartTest.php': `<?php\nclass CartTest extends PHPUnit\\Framework\\TestCase {\n${body}}\n` } : {};
}

const exunitProject = (tests: Tests) => ({
  'cart_test.exs': `ExUnit.start()\ndefmodule CartTest do\nuse ExUnit.Case\n${source(tests, {
    pass: 'test "NAME", do: :ok',
    mismatch: 'test "NAME", do: assert 1 == 2',
    throw: 'test "NAME", do: raise "disk is full"',
    skip: '@tag :skip\ntest "NAME", do: :ok',
    broken: 'missing()',
  })}end\n`,
});

const batsProject = (tests: Tests) => ({
  'cart.bats': source(tests, {
    pass: '@test "NAME" {\ntrue\n}',
    mismatch: '@test "NAME" {\n[ 1 = 2 ]\n}',
    throw: '@test "NAME" {\necho disk is full; false\n}',
    skip: '@test "NAME" {\nskip\n}',
    broken: 'load missing',
  }),
});

const PYTHON = '"$TEST_PYTHON"';

export const SCRIPTED_RUNNERS: Runner[] = [
  {
    name: 'pytest',
    command: `${PYTHON} -m pytest`,
    typed: 'pytest',
    version: `${PYTHON} -m pytest --version`,
    files: pytestProject,
  },
  {
    name: 'unittest',
    command: `${PYTHON} -m unittest`,
    typed: 'python -m unittest',
    version: `${PYTHON} -V`,
    files: unittestProject,
  },
  { name: 'rspec', command: 'rspec --order random', version: 'rspec -v', files: rspecProject },
  {
    name: 'minitest',
    command: 'ruby cart_test.rb',
    version: "ruby -r minitest -e 'puts Minitest::VERSION'",
    files: minitestProject,
  },
  { name: 'phpunit', command: 'phpunit .', version: 'phpunit --version', files: phpunitProject },
  { name: 'exunit', command: 'elixir cart_test.exs', version: 'elixir -v | grep ^Elixir', files: exunitProject },
  { name: 'bats', command: 'bats --tap cart.bats', version: 'bats -v', files: batsProject },
];
