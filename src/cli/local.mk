bin_PROGRAMS += isobake
isobake_SOURCES = src/cli/main.c

libisobake_a_SOURCES += \
	src/cli/commands.h \
	src/cli/daemon.c src/cli/daemon.h \
	src/cli/listener.c src/cli/listener.h \
	src/cli/serve.c \
	src/cli/serve_flags.c src/cli/serve_flags.h \
	src/cli/setting_types.c src/cli/setting_types.h \
	src/cli/settings.c src/cli/settings.h \
	src/cli/settings_file.c src/cli/settings_file.h \
	src/cli/usage.c src/cli/usage.h

check_PROGRAMS += tests/unit/settings_test
tests_unit_settings_test_LDADD = $(TEST_LIBS)
