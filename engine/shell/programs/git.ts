import { gh, git } from "../aliases.ts";
import type { Programs } from "./program.ts";

const MESSAGE = "-m --message -F --file";

/** git and gh. What gh's verbs publish is policy, and stands in the `github` set. */
export const GIT: Programs = {
  git: {
    values: "-C -c --git-dir --work-tree --namespace --config-env",
    chdir: "-C",
    dry: "-h",
    code: git,
    verbs: {
      "commit": {
        values:
          `${MESSAGE} -C -c --reuse-message --reedit-message --author --date -t --template --trailer --fixup --squash`,
        attached: "-u -S",
        abbreviated: "--no-verify",
        dry: "--dry-run",
      },
      "push": {
        values: "-o --push-option --repo --receive-pack --exec",
        abbreviated: "--force --delete --mirror --no-verify --dry-run --prune",
        dry: "-n --dry-run",
      },
      "merge pull rebase am cherry-pick revert": {
        values: `${MESSAGE} -s --strategy -X --strategy-option --onto -x --exec`,
        attached: "-S",
        abbreviated: "--no-verify",
      },
      "tag notes": { values: `${MESSAGE} -u` },
      "stash": { values: MESSAGE },
      "reset": { abbreviated: "--hard" },
      "clean": { values: "-e --exclude", abbreviated: "--force --dry-run --interactive", dry: "-n --dry-run" },
      "checkout": { values: "-b -B --orphan", abbreviated: "--force" },
      "switch": { values: "-c -C --create --force-create --orphan", abbreviated: "--force --discard-changes" },
      "restore": { values: "-s --source", abbreviated: "--staged --worktree" },
      "branch": { values: "-u --set-upstream-to --format --sort", abbreviated: "--force --delete" },
      "config": { values: "-f --file --type" },
      "reflog prune filter-repo": { dry: "-n --dry-run --analyze" },
      "rm": { dry: "-n --dry-run --cached", files: { deletes: true } },
      "mv": { dry: "-n --dry-run", files: { transfers: "move" } },
      "submodule": { verbs: { foreach: { optionsEnd: 0, wraps: { joins: "posix" } } } },
      "bisect": { verbs: { run: { optionsEnd: 0, wraps: {} } } },
    },
  },
  gh: {
    globals: "-R --repo -X --method -f -F --field --raw-field -b --body -t --title --visibility",
    verbs: {},
    code: gh,
  },
};
