"""What the tests of editions and of targets share: `arcrepro diff` on the corpus, and its tally."""
import argparse
import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

CORPUS = Path(__file__).resolve().parents[2] / "corpus"


def new_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--every", type=int, default=1, metavar="N")
    return parser


def corpus_files(every, first=0):
    return sorted(file for file in CORPUS.rglob("*")
                  if file.suffix in (".m", ".mm") and "Inputs" not in file.parts)[first % every::every]


def compare(label, edition, compiler, files, flags=(), may_refuse=False):
    """Prints one row of figures and each failure, and returns the tally."""
    if not shutil.which(compiler):
        print(f"SKIP: there is no {compiler}")
        return Counter(skipped=1)
    # The compiler goes first, so that what it rejects is never put down to our parser.
    result = subprocess.run(["arcrepro", "diff", "--format", "json", "--from", compiler, "--to", edition,
                             *files, "--", "-Xclang", "-disable-llvm-passes", *flags],
                            capture_output=True, text=True, check=False)
    if not result.stdout:
        sys.exit(result.stderr)
    report = json.loads(result.stdout)
    rejected = {problem["file"] for problem in report["problems"]
                if problem["message"].startswith((f"{compiler} exited", f"{compiler} was killed"))}
    failures = [f"{each['file']}: {each['name']} differs" for each in report["differences"]]
    failures += [f"{each['file']}: {each['message']}" for each in report["problems"]
                 if each["file"] not in rejected and not (may_refuse and each["kind"] == "refusal")]
    if not report["same"]:
        failures.append("nothing was compared")
    print(f"{label}: {report['same']} functions the same, {report['different']} different, "
          f"{report['not_compared']} not compared; files that {compiler} rejects: {len(rejected)}", flush=True)
    for failure in failures:
        print(f"FAIL: {label}: {failure}")
    return Counter(passed=report["same"], failed=len(failures),
                   skipped=len(rejected) + report["not_compared"])


def finish(tallies):
    total = sum(tallies, Counter())
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    sys.exit(bool(total["failed"]))
