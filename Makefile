# make          builds the programs and the library in build/
# make run      installs what is missing, builds, and checks the corpus
# make test     installs what is missing, builds, and runs the unit tests, the manual's examples and
#               the corpus
# make bench    installs what is missing, builds, and compares our speed with LLVM's tools
# make fuzz     installs what is missing, and fuzzes each of our parsers for FUZZ_SECONDS
# make install  installs under PREFIX, staged in DESTDIR if given; make uninstall undoes it
# make deb      builds a Debian package in build/
#
# NO_INSTALL=1 installs nothing. LLVM_CONFIG=PATH picks an installation of LLVM 22.
# BUILD=DIR, CC and CFLAGS do what they usually do.

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 600

# Where .ci/install puts conda-forge's packages when apt has no LLVM 22.
CONDA_LLVM := $(CURDIR)/.llvm
LLVM := $(or $(LLVM_CONFIG),$(shell command -v llvm-config-22),\
             $(wildcard $(CONDA_LLVM)/bin/llvm-config),llvm-config)
LLVM_FACTS := $(shell $(LLVM) --version --bindir --includedir --libdir 2>/dev/null)
LLVM_VERSION := $(word 1,$(LLVM_FACTS))
LLVM_BINDIR := $(word 2,$(LLVM_FACTS))
LLVM_INCLUDEDIR := $(word 3,$(LLVM_FACTS))
LLVM_LIBDIR := $(word 4,$(LLVM_FACTS))
FILECHECK := $(firstword $(wildcard $(LLVM_BINDIR)/FileCheck $(LLVM_BINDIR)/../libexec/llvm/FileCheck))

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
PREPROCESS := -std=c17 -D_GNU_SOURCE -Isrc -Iinclude -isystem $(LLVM_INCLUDEDIR) \
              -DLLVM_BINDIR='"$(LLVM_BINDIR)"' -DLLVM_LIBDIR='"$(LLVM_LIBDIR)"' $(CPPFLAGS)
LIBRARIES = -L$(LLVM_LIBDIR) -Wl,-rpath,$(LLVM_LIBDIR) -lclang $(shell $(LLVM) --libs) \
            -ljansson -lgmp -lm -pthread

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIBRARY_SOURCES := $(sort $(shell find src -name '*.c' -not -path 'src/cli/*' \
                                    -not -path 'src/report/harness/*'))
PROGRAM_SOURCES := $(filter-out src/cli/filecheck_main.c,$(wildcard src/cli/*.c))
FILECHECK_SOURCES := src/cli/filecheck_main.c src/cli/filecheck.c
TEST_SOURCES := $(sort $(shell find tests -name '*.c' -not -path 'tests/libfuzzer/*'))
FUZZERS := $(basename $(notdir $(wildcard tests/libfuzzer/*.c)))
DATA := $(patsubst include/%,$(BUILD)/share/%,$(shell find include/foundation -type f)) \
        $(BUILD)/share/lit/ask_lit.py

all: $(BUILD)/libarcrepro.a $(DATA) $(BUILD)/arcrepro $(BUILD)/arcrepro-filecheck

# These build in a second make, which sees what was installed.
run:
	@LLVM_CONFIG='$(LLVM_CONFIG)' .ci/install build
	@$(MAKE) --no-print-directory corpus

test:
	@LLVM_CONFIG='$(LLVM_CONFIG)' .ci/install build test
	@$(MAKE) --no-print-directory unit-tests examples corpus

bench:
	@LLVM_CONFIG='$(LLVM_CONFIG)' .ci/install build test
	@$(MAKE) --no-print-directory benchmarks

fuzz:
	@LLVM_CONFIG='$(LLVM_CONFIG)' .ci/install build fuzz
	@$(MAKE) --no-print-directory fuzzers BUILD=$(BUILD)/fuzz CC='$$(LLVM_BINDIR)/clang' \
	    CFLAGS='-O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'

corpus: all
	$(BUILD)/arcrepro check corpus

# The fuzz targets are only compiled, which takes no libFuzzer, so that they keep up with the code.
unit-tests: all $(BUILD)/unit-tests $(call objects,$(wildcard tests/libfuzzer/*.c))
	FILECHECK=$(FILECHECK) $(BUILD)/unit-tests

examples: all
	BUILD=$(BUILD) LLVM_BINDIR=$(LLVM_BINDIR) tests/docs/run

benchmarks: all
	BUILD=$(BUILD) LLVM_BINDIR=$(LLVM_BINDIR) tests/bench/run

fuzzers: $(FUZZERS:%=fuzz-%)

# Each keeps what it has learnt, and any input that fails, in its own folder.
fuzz-%: $(BUILD)/%-fuzzer
	mkdir -p $(BUILD)/$*/corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=400 -timeout=60 -verbosity=0 \
	    -print_final_stats=1 -dict=tests/libfuzzer/$*.dict -artifact_prefix=$(BUILD)/$*/ \
	    $(BUILD)/$*/corpus

install: all $(BUILD)/public/libarcrepro.a
	BUILD='$(BUILD)' LIBRARIES='$(LIBRARIES)' src/package/files install '$(PREFIX)' '$(DESTDIR)'

uninstall:
	src/package/files uninstall '$(PREFIX)' '$(DESTDIR)'

deb:
	$(if $(filter /usr/lib/llvm-22/%,$(LLVM_LIBDIR)),,$(error a package needs Debian's own LLVM 22))
	rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/arcrepro
	src/package/deb $(BUILD)/deb

clean:
	rm -rf $(BUILD)

print-%:
	@:$(info $($*))

$(BUILD)/libarcrepro.a: $(call objects,$(LIBRARY_SOURCES))
	rm -f $@ && $(AR) rcs $@ $^

# The library as it is installed, with no name of ours but the API's left to clash with a user's.
$(BUILD)/public/libarcrepro.a: $(call objects,$(wildcard src/api/*.c)) $(BUILD)/libarcrepro.a
	@mkdir -p $(@D)
	$(CC) -r -nostdlib $^ -o $(@D)/arcrepro.o
	objcopy --wildcard --keep-global-symbol='arcrepro_*' $(@D)/arcrepro.o
	rm -f $@ && $(AR) rcs $@ $(@D)/arcrepro.o

$(BUILD)/arcrepro: $(call objects,$(PROGRAM_SOURCES)) $(BUILD)/libarcrepro.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

# It starts in a fraction of FileCheck's time because it does not load LLVM.
$(BUILD)/arcrepro-filecheck: $(call objects,$(FILECHECK_SOURCES)) $(BUILD)/libarcrepro.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lgmp -o $@

$(BUILD)/unit-tests: $(call objects,$(TEST_SOURCES)) $(BUILD)/libarcrepro.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) $(shell pkg-config --libs check) -o $@

$(FUZZERS:%=$(BUILD)/%-fuzzer): $(BUILD)/%-fuzzer: $(BUILD)/obj/tests/libfuzzer/%.o $(BUILD)/libarcrepro.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/share/%: include/%
	@mkdir -p $(@D)
	cp $< $@

$(BUILD)/share/lit/%: src/runner/%
	@mkdir -p $(@D)
	cp $< $@

# The harness is compiled by the scripts that `report` writes, so we only embed its text.
$(BUILD)/obj/src/report/script.o: $(wildcard src/report/harness/*)

$(BUILD)/obj/tests/%.o: PREPROCESS += -Itests
$(BUILD)/obj/%.o: %.c $(BUILD)/llvm-facts
	@mkdir -p $(@D)
	$(CC) $(PREPROCESS) $(WARNINGS) $(CFLAGS) -MMD -MP -c $< -o $@

# Changes, and so rebuilds everything, only when another LLVM is picked.
$(BUILD)/llvm-facts: FORCE
	$(if $(LLVM_VERSION),,$(error cannot run $(LLVM). 'make run' installs LLVM 22; \
	    LLVM_CONFIG=PATH picks one that you have))
	$(if $(filter 22.%,$(LLVM_VERSION)),,$(error $(LLVM) is LLVM $(LLVM_VERSION), but arcrepro \
	    needs LLVM 22. 'make run' installs it; LLVM_CONFIG=PATH picks another installation))
	@mkdir -p $(@D)
	@echo '$(LLVM_FACTS)' | cmp -s - $@ || echo '$(LLVM_FACTS)' > $@

.PHONY: all run test bench fuzz corpus unit-tests examples benchmarks fuzzers install uninstall \
        deb clean FORCE
.DELETE_ON_ERROR:
-include $(patsubst %.c,$(BUILD)/obj/%.d,$(shell find src tests -name '*.c'))
