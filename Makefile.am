# Libraries' headers count as system headers, so that warnings are about this code alone.
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src \
	`echo $(DEPS_CFLAGS) $(LIBPQ_CFLAGS) | sed 's/-I\//-isystem \//g'`
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla $(WERROR)
ARFLAGS = cr
AM_LDFLAGS = -Wl,--as-needed
PROGRAM_LIBS = libisobake.a $(DEPS_LIBS) $(LIBPQ_LIBS) -lm

EXTRA_DIST = dev .ci .clang-format .clang-tidy .editorconfig docs

include src/sources.mk
include src/embedded.mk
include tests/tests.mk
include systemd/install.mk
