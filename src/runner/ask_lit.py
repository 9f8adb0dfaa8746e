"""Answers arcrepro's questions about lit suites, with lit's own library.

ask_lit.py LIT serve [NAME VALUE]...
    Reads requests, each ended by a NUL, and answers each with a line of JSON. `find PATH` lists the
    tests there, and the places whose configuration cannot be read. `plan NUMBER` says how one of
    those tests is to be run, and runner/plan.c reads that answer. `script PATH` gives a file's RUN
    lines with the configuration's substitutions, for the commands that only want their flags.
ask_lit.py LIT run STAND_INS [NAME=VALUE]...
    Has lit run the test that a plan saved, which is on stdin, in that environment.

The characters of each string in an answer stand for bytes, since a path need not be UTF-8.
"""
import base64
import collections
import contextlib
import io
import json
import os
import pickle
import re
import runpy
import shutil
import signal
import sys

# lit's launcher puts its library on the path. One in a build folder also knows the site files.
LAUNCHER = runpy.run_path(sys.argv[1])

import lit.discovery
import lit.formats
import lit.LitConfig
import lit.Test
import lit.TestingConfig
import lit.TestRunner

SCRATCH = "/ARCREPRO0SCRATCH"
STAND_INS = "/ARCREPRO0STANDINS"
# These hold the compilers' places until no substitution of the suite's can take them for its own.
COMPILERS = {"%clang_cc1": "\x02", "%clang": "\x03"}
IF = "\x04"  # holds the place of a %if that lit is not to resolve
UP_TO_CC1 = re.compile(r"(.*?\s)?-?cc1(?!\S)")
# A quoted word; or a clang, perhaps after a launcher such as ccache; or else the first word.
PROGRAM = re.compile(r"""'[^']*'|"[^"]*"|(\S+\s+)??(?!-)\S*clang[^/\s]*(?!\S)|\S*""")
VERDICTS = {"PASS": "pass", "FLAKYPASS": "pass", "XFAIL": "xfail", "XPASS": "xpass", "FAIL": "fail",
            "UNSUPPORTED": "skip", "TIMEOUT": "timeout", "UNRESOLVED": "error"}


def as_bytes(value):
    if isinstance(value, str):
        return value.replace("\0", "?").encode("utf-8", "surrogateescape").decode("latin-1")
    if isinstance(value, dict):
        return {key: as_bytes(item) for key, item in value.items()}
    return [as_bytes(item) for item in value] if isinstance(value, list) else value


def protect(path):
    """As literal_protect does, so that the path stays one word."""
    return re.sub(r"[^\w/.+,:@=\x80-\U0010ffff-]", lambda found: f"\x01{ord(found[0]):02x}", path)


def is_within(path, folder):
    return os.path.commonpath([path, folder]) == folder


def outcome_of(result):
    verdict = VERDICTS.get(result.code.name, "fail" if result.code.isFailure else "undecided")
    if verdict == "pass":
        return {"verdict": verdict}
    if verdict == "skip":
        return {"verdict": verdict, "reason": result.output.strip()}
    return {"verdict": verdict, "reason": f"lit says {result.code.name}", "output": result.output}


def defines(pattern, name):
    found = re.search(pattern, f" {name} ")
    return found and found[0].strip() == name


def split_compiler(name, value):
    """The definition of %clang or %clang_cc1 as settings of the environment, program and flags."""
    launcher = re.match(r"\s*(env(\s+(-u\s+\S+|\S+=\S*))*\s+)?", value)[0]
    command = value[len(launcher):]
    program = name == "%clang_cc1" and UP_TO_CC1.match(command) or PROGRAM.match(command)
    return launcher, program[0], command[program.end():]


class Unreadable(Exception):
    """Carries what is wrong with a configuration."""


class Server:
    def __init__(self, settings):
        self.settings = settings
        os.environ["PATH"] = settings["path"][0]
        parameters = dict(LAUNCHER.get("builtin_parameters", {}))
        parameters.update(text.partition("=")[::2] for text in settings["param"])
        self.lit_config = lit.LitConfig.LitConfig(
            progname="lit", path=[], diagnostic_level="warning", useValgrind=False,
            valgrindLeakCheck=False, valgrindArgs=[], noExecute=False, debug=False, isWindows=False,
            order="lexical", params=parameters, parallelism_groups={}, gtest_sharding=False)
        self.suites, self.local_configs, self.tests, self.failures = {}, {}, [], []
        self.is_loading = False
        self.guard_loading()

    def guard_loading(self):
        """lit gives up at a broken configuration. This marks it instead, and lets lit go on."""
        load = lit.TestingConfig.TestingConfig.load_from_path

        def guarded(config, path, lit_config):
            if self.is_loading:
                load(config, path, lit_config)
            elif not hasattr(config, "why_unreadable"):
                try:
                    self.attempt(lambda: load(config, path, lit_config))
                except Unreadable as error:
                    config.why_unreadable, config.test_format = error.args[0], None
                    self.failures.append((path, *error.args))

        lit.TestingConfig.TestingConfig.load_from_path = guarded

    def attempt(self, load):
        seconds = self.settings["timeout"][0]

        def give_up(*_):
            raise TimeoutError(f"it took over {seconds} seconds")

        messages, error_count = io.StringIO(), self.lit_config.numErrors
        signal.signal(signal.SIGALRM, give_up)
        signal.setitimer(signal.ITIMER_REAL, float(seconds))
        self.is_loading = True
        try:
            with contextlib.redirect_stderr(messages):
                load()
            if self.lit_config.numErrors == error_count:
                return
        except SystemExit:
            pass
        except Exception as error:
            print(error, file=messages)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            self.is_loading = False
        text = messages.getvalue().strip() or "it exits"
        raise Unreadable(text.splitlines()[-1].split(": fatal: ")[-1], text + "\n")

    def find(self, path):
        suite, start = lit.discovery.getTestSuite(path, self.lit_config, self.suites)
        if suite is None:
            return [None]
        source = os.path.normpath(suite.getSourcePath(start))

        def name_of(place):
            """Under the path that was given, so that `check` finds the same suite by it."""
            for top in source, os.path.realpath(path):
                if is_within(place, top):
                    return path if place == top else os.path.join(path, os.path.relpath(place, top))
            return place

        entries = []
        _, tests = lit.discovery.getTests(path, self.lit_config, self.suites, self.local_configs)
        for test in sorted(tests, key=lambda test: test.getSourcePath().split(os.sep)):
            if hasattr(test.config, "why_unreadable"):
                continue
            source_path = os.path.normpath(test.getSourcePath())
            exec_path = os.path.normpath(test.getExecPath())
            is_elsewhere = test.suite is not suite and is_within(exec_path, os.path.realpath(path))
            entries.append({"name": name_of(exec_path if is_elsewhere else source_path),
                            "path": source_path, "identity": f"{id(test.suite)}:{source_path}",
                            "number": len(self.tests)})
            self.tests.append(test)
        for config, reason, output in self.failures:
            folder = os.path.dirname(config)
            is_local = os.path.basename(config).startswith("lit.local.")
            if is_within(source, folder) or is_within(os.path.realpath(path), folder):
                place = source if is_local or hasattr(suite.config, "why_unreadable") else None
            else:
                place = folder if name_of(folder) != folder or is_within(folder, source) else None
            if place:
                entries.append({"name": name_of(place), "path": place, "config": config,
                                "reason": reason, "output": output})
        return entries

    def adapt(self, config):
        """Gives the configuration our compiler, and what the command line adds."""
        if "is_adapted" in vars(config):
            return
        config.is_adapted = True
        config.available_features = {*config.available_features, *self.settings["feature"]}
        own = list(zip(map(re.escape, self.settings["key"]), self.settings["value"]))
        theirs = self.adapted(config, config.substitutions)
        if not any(defines(pattern, "%clang_cc1") and COMPILERS["%clang_cc1"] not in value
                   for pattern, value in theirs):
            config.available_features.update(self.settings["lowering_feature"])
        undefined = [(rf"{name}\b", mark) for name, mark in COMPILERS.items()
                     if not any(defines(pattern, name) for pattern, _ in theirs)]
        config.substitutions = own + undefined + theirs + list(COMPILERS.items())

    def stands_in_for(self, config, program):
        """We do for ourselves and for the clang that we reproduce, or if the user chose a side."""
        words = [word.strip("'\"") for word in re.findall(r"'[^']*'|\"[^\"]*\"|\S+", program)]
        paths = (shutil.which(word, path=config.environment.get("PATH")) for word in words)
        return (self.settings["side"] or "arcrepro" in map(os.path.basename, words)
                or os.path.realpath(self.settings["clang"][0])
                in map(os.path.realpath, filter(None, paths)))

    def adapted(self, config, substitutions):
        result = []
        for pattern, value in substitutions:
            value = str(value)
            for name, mark in COMPILERS.items():
                if defines(pattern, name):
                    launcher, program, flags = split_compiler(name, value)
                    if self.stands_in_for(config, program):
                        value = launcher + mark + flags
                    break
            # Under --with, a tool of LLVM 22 is looked for by name, beside that compiler first.
            for folder in self.settings["overruled"]:
                value = re.sub(rf"(?<![^\s'\"]){re.escape(folder)}/", "", value)
            result.append((pattern, value))
        return result

    def script(self, path):
        suite, place = lit.discovery.getTestSuite(path, self.lit_config, self.suites)
        if suite is None:
            return {"reason": "there is no lit.cfg or lit.site.cfg above it"}
        config = lit.discovery.getLocalConfig(suite, place[:-1], self.lit_config, self.local_configs)
        if hasattr(config, "why_unreadable"):
            return {"reason": config.why_unreadable}
        self.adapt(config)
        runner, test_format = lit.TestRunner, config.test_format
        preamble = list(getattr(test_format, "preamble_commands", []))
        extra = self.adapted(config, getattr(test_format, "extra_substitutions", []))
        # Our own reader knows FileCheck by that name, and resolves %% and %if.
        substitutions = [(pattern, re.sub(r"'[^']*'|\S+", "FileCheck", value, count=1)
                          if defines(pattern, "FileCheck") else value)
                         for pattern, value in extra + config.substitutions]
        try:
            steps = runner._parseKeywords(path if os.path.isfile(path) else suite.getSourcePath(place),
                                          require_script=False)["RUN:"] or []
            for step in steps:
                if isinstance(step, runner.CommandDirective):
                    step.command = without_label(step.command).replace(
                        "%%", protect("%")).replace("%if ", IF)
            commands = runner.applySubstitutions(
                preamble + steps, substitutions, dict.fromkeys(config.available_features, True),
                recursion_limit=config.recursiveExpansionLimit)
        except Exception as error:
            return {"reason": str(error)}
        names = {ord(IF): "%if ", **{ord(mark): name for name, mark in COMPILERS.items()}}
        return {"commands": [re.sub(r"(?<=\x02) --as \S+", "", command).translate(names)
                             for command in commands],
                "preamble": len(preamble), "features": sorted(config.available_features)}

    def plan(self, number):
        test = self.tests[int(number)]
        config = test.config
        self.adapt(config)
        if config.unsupported:
            return {"verdict": "skip", "reason": "its configuration says that it is unsupported"}
        if config.test_format is None:
            return {"verdict": "error", "reason": "its configuration has no test format"}
        is_ours = (type(config.test_format) is lit.formats.ShTest
                   and not config.test_format.execute_external)
        try:
            plan = self.expand(test) if is_ours else self.save(test)
        except Exception as error:
            return {"verdict": "error", "reason": "lit cannot read it", "output": f"{error}\n"}
        group = config.parallelism_group
        group = group(test) if callable(group) else group
        return {**plan,
                "environment": [f"{name}={value}" for name, value in config.environment.items()],
                "most_at_once": self.lit_config.parallelism_groups.get(group) or 0,
                "timeout": self.lit_config.maxIndividualTestTime}

    def save(self, test):
        test_format = test.config.test_format
        if isinstance(test_format, lit.formats.ShTest):
            test_format.extra_substitutions = self.adapted(test.config,
                                                           test_format.extra_substitutions)
        # The path comes first, for the modules that a configuration has imported.
        saved = pickle.dumps((sys.path, pickle.dumps((test, self.lit_config))))
        return {"saved": base64.b64encode(saved).decode()}

    def expand(self, test):
        runner, config, test_format = lit.TestRunner, test.config, test.config.test_format
        preamble = list(test_format.preamble_commands)
        script = runner.parseIntegratedTestScript(test, require_script=not preamble)
        if isinstance(script, lit.Test.Result):
            return outcome_of(script)
        lines = [{"line": 0, "written": command} for command in preamble]
        lines += [{"line": step.start_line_number, "written": without_label(step.command)}
                  for step in script if isinstance(step, runner.CommandDirective)]

        directory = os.path.dirname(test.getExecPath())
        temporary_folder, temporary = runner.getTempPaths(test)
        if test.suite.exec_root == test.suite.source_root:  # which we do not litter
            temporary_folder, temporary = SCRATCH, f"{SCRATCH}/{os.path.basename(temporary)}"
        else:
            os.makedirs(temporary_folder, exist_ok=True)
        standard = runner.getDefaultSubstitutions(test, temporary_folder, temporary)
        del standard[:len(config.substitutions)]
        substitutions = self.adapted(config, test_format.extra_substitutions) + config.substitutions
        substitutions += [(key, protect(value)) for key, value in standard]
        commands = runner.applySubstitutions(
            preamble + script, substitutions, dict.fromkeys(config.available_features, True),
            recursion_limit=config.recursiveExpansionLimit)
        for line, command in zip(lines, commands):
            line["expanded"] = without_label(command).translate(
                {ord(mark): f"{STAND_INS}/{name}" for name, mark in COMPILERS.items()})
        retries = test.allowed_retries or getattr(config, "test_retry_attempts", 0)
        return {"lines": lines, "directory": directory, "pipefail": bool(config.pipefail),
                "xfail": bool(test.isExpectedToFail()), "retries": retries}


def without_label(command):
    return re.sub(r"^%dbg\([^)]*\)\s*", "", command)


def requests_from(channel):
    pending = b""
    for chunk in iter(lambda: os.read(channel, 1 << 16), b""):
        *whole, pending = (pending + chunk).split(b"\0")
        yield from map(os.fsdecode, whole)


def run_saved(saved, stand_ins, environment):
    sys.path[:], inner = pickle.loads(base64.b64decode(saved))
    test, lit_config = pickle.loads(inner)
    test.config.environment = dict(entry.split("=", 1) for entry in environment)
    test.config.substitutions += [(mark, f"{stand_ins}/{name}") for name, mark in COMPILERS.items()]
    result = test.config.test_format.execute(test, lit_config)
    test.setResult(lit.Test.Result(*result) if isinstance(result, tuple) else result)
    return outcome_of(test.result)


def main(mode, *arguments):
    # A configuration may print or read, which must not disturb the conversation.
    requests, answers = os.dup(0), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def answer(value):
        print(json.dumps(as_bytes(value)), file=answers, flush=True)

    if mode == "run":
        answer(run_saved(os.fdopen(requests).read(), arguments[0], arguments[1:]))
        return
    settings = collections.defaultdict(list)
    for name, value in zip(arguments[::2], arguments[1::2]):
        settings[name].append(value)
    server, here = Server(settings), os.getcwd()
    for request in requests_from(requests):
        verb, argument = request.split(" ", 1)
        os.chdir(here)
        answer({"find": server.find, "plan": server.plan, "script": server.script}[verb](argument))


main(*sys.argv[2:])
