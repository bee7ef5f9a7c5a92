AC_INIT([isobake], [0.2.0])
AC_CONFIG_SRCDIR([src/world/zone.h])
AC_CONFIG_AUX_DIR([.aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

PKG_CHECK_MODULES([DEPS], [libmicrohttpd libpng jansson libisal libdeflate libxxhash glib-2.0
                           sqlite3 inih libsystemd expat zlib libzstd libcurl libzip
                           libwebp gdk-pixbuf-2.0 gmime-3.0])
PKG_CHECK_MODULES([CHECK], [check])
AC_CHECK_HEADER([csv.h], [DEPS_LIBS="$DEPS_LIBS -lcsv"], [AC_MSG_ERROR([libcsv is missing])])
dnl Only Debian's inih lets a program raise its limit on a line's length.
AC_CHECK_DECLS([ini_max_line], [], [], [[#include <ini.h>]])

AC_ARG_WITH([postgresql],
  [AS_HELP_STRING([--with-postgresql], [build the PostgreSQL store @<:@default: if libpq is found@:>@])],
  [], [with_postgresql=check])
AS_IF([test "$with_postgresql" != no],
  [PKG_CHECK_MODULES([LIBPQ], [libpq], [with_postgresql=yes],
    [AS_IF([test "$with_postgresql" = yes], [AC_MSG_ERROR([--with-postgresql needs libpq])])])])
AS_IF([test "$with_postgresql" = yes], [AC_DEFINE([HAVE_POSTGRESQL], [1])])
AM_CONDITIONAL([HAVE_POSTGRESQL], [test "$with_postgresql" = yes])

AC_ARG_WITH([leaflet],
  [AS_HELP_STRING([--with-leaflet=DIR], [where Leaflet is @<:@/usr/share/javascript/leaflet@:>@])],
  [], [with_leaflet=/usr/share/javascript/leaflet])
AS_IF([test -f "$with_leaflet/leaflet.min.js"], [],
  [AC_MSG_ERROR([no leaflet.min.js in $with_leaflet: install libjs-leaflet, or give --with-leaflet])])
AC_SUBST([LEAFLET_DIR], [$with_leaflet])

AC_ARG_WITH([systemdsystemunitdir],
  [AS_HELP_STRING([--with-systemdsystemunitdir=DIR],
    [where the systemd units go @<:@PREFIX/lib/systemd/system@:>@])],
  [], [with_systemdsystemunitdir='${prefix}/lib/systemd/system'])
AC_SUBST([unitdir], [$with_systemdsystemunitdir])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
