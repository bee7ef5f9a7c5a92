# Libraries' headers count as system headers, so that warnings are about this code alone.
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src \
	`echo $(DEPS_CFLAGS) $(LIBPQ_CFLAGS) | sed 's/-I\//-isystem \//g'`
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla $(WERROR)
ARFLAGS = cr
AM_LDFLAGS = -Wl,--as-needed
LDADD = libisobake.a $(DEPS_LIBS) $(LIBPQ_LIBS) -lm

bin_PROGRAMS =
noinst_LIBRARIES = libisobake.a
libisobake_a_SOURCES =
nodist_libisobake_a_SOURCES = embedded.c
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS = $(check_PROGRAMS)
EXTRA_DIST = src/base/embed.sh
CLEANFILES = embedded.c

# A unit test is a Check program: one file of tests, with the runner and the fixtures.
check_LIBRARIES = libtest.a
libtest_a_SOURCES =
TEST_LIBS = libtest.a $(LDADD) $(CHECK_LIBS)

# Files built into the binary, named by their path below conf/ or src/.
EMBEDDED =
EXTRA_DIST += $(EMBEDDED)
embedded.c: src/base/embed.sh $(EMBEDDED) Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/base/embed.sh $(srcdir) $(LEAFLET_DIR) $(EMBEDDED) >$@.tmp
	$(AM_V_at)mv $@.tmp $@

EXTRA_DIST += dev .ci .clang-format .clang-tidy .editorconfig docs \
	tests/.npmrc tests/e2e tests/lint tests/package.json tests/package-lock.json tests/run.sh

# These two serve ./dev.
.PHONY: list-tests tidy
list-tests:
	@echo $(TESTS)
tidy:
	printf '$(srcdir)/%s\n' $(FILES) | xargs -I % -P `nproc` \
		clang-tidy --quiet % -- $(DEFS) $(AM_CPPFLAGS) -std=c11

include src/core.mk
include tests/unit/core.mk
include src/formats/grids.mk
include src/formats/biome/local.mk
include src/formats/tiled/local.mk
include src/store/local.mk
include src/render/local.mk
include src/http/local.mk
include src/cli/local.mk
include src/web/client.mk
include src/web/page.mk
include src/web/openapi.mk
include systemd/install.mk
