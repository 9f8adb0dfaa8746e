LLVM_CONFIG ?= llvm-config-22
BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
ALL_CFLAGS := -std=c17 -D_GNU_SOURCE -Isrc -Iinclude -isystem $(shell $(LLVM_CONFIG) --includedir) \
              $(WARNINGS) $(CFLAGS)
LLVM_LIBS := $(shell $(LLVM_CONFIG) --ldflags --libs) -lclang

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIBRARY_SOURCES := $(shell find src -name '*.c' -not -path 'src/cli/*')
TEST_SOURCES := $(shell find tests -name '*.c')

all: $(BUILD)/libarcrepro.a

$(BUILD)/libarcrepro.a: $(call objects,$(LIBRARY_SOURCES))
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/unit-tests: $(call objects,$(TEST_SOURCES)) $(BUILD)/libarcrepro.a
	$(CC) $(CFLAGS) $^ $(LLVM_LIBS) $(shell pkg-config --libs check) -o $@

$(BUILD)/obj/tests/%.o: ALL_CFLAGS += -Itests
$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

test: $(BUILD)/unit-tests
	$(BUILD)/unit-tests

.PHONY: all test
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
