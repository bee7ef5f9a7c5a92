EMBEDDED += src/web/openapi.json

check_PROGRAMS += tests/unit/openapi_test
tests_unit_openapi_test_LDADD = $(TEST_LIBS)
