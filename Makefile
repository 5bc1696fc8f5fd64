VERSION := 0.1.0
PYTHON ?= /usr/bin/python3
CFLAGS ?= -O2 -g
WERROR ?= -Werror

comma := ,
BUILD := build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
ifdef SANITIZE
CFLAGS := -O1 -g -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

# Expanded on first use, so that `make deps demo` asks pkg-config after `deps` has run.
PACKAGES := gio-2.0 json-c libcurl libgit2 sqlite3 libzstd libhs libpcre2-8 expat libarchive zlib yaml-0.1 libmicrohttpd
once = $(eval $1 := $2)$($1)
INCLUDES = $(call once,INCLUDES,$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES))))
LIBS = $(call once,LIBS,$(shell pkg-config --libs $(PACKAGES)) -lmbedcrypto -lstemmer -lm)
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
  -Wno-missing-field-initializers $(WERROR)
LANGUAGE = -std=c17 -D_GNU_SOURCE -DPCRE2_CODE_UNIT_WIDTH=8 -DREGBOT_VERSION='"$(VERSION)"' -I. -Ibuild $(INCLUDES)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(LIBS)

find = $(sort $(shell find $1 -type f -name '$2' 2>/dev/null))
MAIN := adapters/cli/main.c
SOURCES := $(filter-out $(MAIN),$(call find,bot adapters db,*.c))
RESOURCES := $(call find,templates db/migrations,*)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/resources.o build/sample.o
# ThreadSanitizer cannot see GLib's own locks without this.
OBJECTS += $(if $(filter thread,$(SANITIZE)),$(BUILD)/tests/thread/glib_locks.o)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call find,tests/unit,*$(T)*_test.c))
BENCHES := $(patsubst %.c,$(BUILD)/%,$(call find,tests/bench,*$(T)*_bench.c))
E2E_AIDS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/e2e/planner.c)) $(patsubst %.c,$(BUILD)/%.so,$(wildcard tests/e2e/*_faults.c))
FILES ?= $(call find,bot adapters db tests,*.[ch])

.PHONY: all help deps demo test unit e2e bench fuzz format lint layers tidy clean always
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/regbot ## Build build/regbot

help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sed 's/:.*## /\t/' | expand -t 12

deps: ## Install the Debian packages that are missing
	deploy/install-deps.sh build test

# With -j, `make deps test` must still install first.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

$(BUILD)/regbot: $(MAIN:%.c=$(BUILD)/%.o) $(OBJECTS)
	$(LINK)

$(BUILD)/libregbot.a: $(OBJECTS)
	@rm -f $@
	$(AR) qcsT $@ $^

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(BUILD)/libregbot.a
	$(LINK)

$(BUILD)/%.so: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -shared -fPIC -o $@ $<

$(BUILD)/%.o: %.c | build/command_list.h $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Lists that follow the tree are rewritten only when they differ, so that nothing rebuilds needlessly.
keep_if_same = cmp -s $@.new $@ && rm $@.new || mv $@.new $@

build/command_list.h: always
	@mkdir -p $(@D)
	@sed -n 's/^const Command \(command_[a-z_]*\).*/COMMAND (\1)/p' $(SOURCES) | sort > $@.new; $(keep_if_same)

build/resources.xml: always
	@mkdir -p $(@D)
	@{ echo '<gresources><gresource prefix="/">'; for file in $(RESOURCES); do echo "<file>$$file</file>"; done; \
	  echo '</gresource></gresources>'; } > $@.new; $(keep_if_same)

$(BUILD)/resources.o: build/resources.xml $(RESOURCES) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	glib-compile-resources --generate-source --c-name builtin --target $(@:.o=.c) $<
	$(CC) $(INCLUDES) -c -o $@ $(@:.o=.c)

# The demo's sample is a resource of its own, so that changing a template does not compile it again.
build/sample.o: $(wildcard deploy/demo/*.*) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	deploy/demo/pack.sh $(PYTHON) build/sample.tar.gz
	glib-compile-resources --generate-source --c-name sample --sourcedir build --target build/sample.c deploy/demo/sample.xml
	$(CC) $(INCLUDES) -c -o $@ build/sample.c

demo: $(BUILD)/regbot ## Run the whole pipeline on a simulated release
	@PATH=$(BUILD):"$$PATH" regbot demo

test: unit e2e ## Run the unit and end-to-end tests

unit: $(UNIT_TESTS) ## Run the unit tests; T=NAME picks some
	@tests/unit/run.sh $^

e2e: $(BUILD)/regbot $(BUILD)/regbot.1 $(E2E_AIDS) ## Run the end-to-end tests; T=FILE picks some
	REGBOT=$(abspath $<) $(PYTHON) -m pytest -q $(or $(T),-n 2 tests/e2e)

# The same program, but keeping only failures: what the cost of every test's result is measured against.
$(BUILD)/regbot-failures-only: $(BUILD)/tests/bench/failures_only.o $(MAIN:%.c=$(BUILD)/%.o) $(OBJECTS)
	$(LINK) $$(sed -n 's/^__wrap_\([a-z_]*\).*/-Wl,--wrap=\1/p' tests/bench/failures_only.c)

bench: $(BUILD)/regbot $(BUILD)/regbot-failures-only $(BENCHES) ## Measure speed and memory beside peers; T=NAME picks some
	@status=0; for bench in $(BENCHES); do $$bench || status=1; done; \
	for bench in $(call find,tests/bench,*$(T)*_bench.py); do REGBOT=$(abspath $<) $(PYTHON) $$bench || status=1; done; \
	exit $$status

FUZZ_SECONDS ?= 120
FUZZ_BUILD := build/fuzzer-no-link-address-undefined
fuzz: ## Run each libFuzzer target for FUZZ_SECONDS; T=NAME picks some
	$(MAKE) CC=clang SANITIZE=fuzzer-no-link,address,undefined LDFLAGS=-fsanitize=fuzzer CPPFLAGS=-Wno-unused-variable \
	  $(patsubst %.c,$(FUZZ_BUILD)/%.run,$(call find,tests/fuzz,*$(T)*_fuzz.c))

# A target without a folder of seeds under its own name fails.
%_fuzz.run: %_fuzz always
	@mkdir -p $<.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 -artifact_prefix=$<. $<.corpus tests/fuzz/seeds/$(<F)

format: ## Format the C files
	@clang-format -i $(FILES)

lint: layers tidy ## Run the check of folders, clang-format, clang-tidy, flake8, mypy and shellcheck
	clang-format --dry-run -Werror $(FILES)
	$(PYTHON) -m flake8
	$(PYTHON) -m mypy --strict --cache-dir build/mypy $(call find,deploy tests/lint,*.py)
	shellcheck .ci/run $(call find,deploy tests,*.sh)

layers: $(BUILD)/regbot ## Check that the folders of bot/ use each other one way
	$(PYTHON) tests/lint/layers.py $(BUILD)

tidy: $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(FILES)))

$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	clang-tidy --quiet $< -- $(LANGUAGE)
	@touch $@

clean: ## Remove build/
	rm -rf build

include deploy/package/package.mk
-include $(call find,$(addprefix $(BUILD)/,bot adapters db tests),*.d)
