import { parseGitConfig } from "../../../engine/git/config_file.ts";
import { assertEquals } from "../../support/assert.ts";

Deno.test("parseGitConfig() reads quotes, comments, continuations and letter case as git does", () => {
  const text =
    '; note\r\n[Remote "Up.Stream"] URL = a#b\r\n[alias]\n\tgo = "!echo \\"#;\\" " \\\n more # note\n\tbare\n[broken\n= x';
  assertEquals(parseGitConfig(text), [["remote.Up.Stream.url", "a"], ["alias.go", '!echo "#;"   more'], [
    "alias.bare",
    "true",
  ]]);
});
