# What `make install` puts beside the binary. These files name the default prefix's folders, and
# get the configured ones on the way.
UNITS = isobake.service isobake.socket
config_folder = $(DESTDIR)$(sysconfdir)/isobake
localize = sed -e 's|/usr/local/bin|$(bindir)|g' -e 's|/usr/local/etc|$(sysconfdir)|g' \
	-e 's|/usr/local/share/isobake|$(pkgdatadir)|g'

EXTRA_DIST += systemd/isobake.service systemd/isobake.socket conf/debian
dist_pkgdata_DATA = conf/isobake.conf conf/grafana-dashboard.json conf/prometheus-alerts.yml \
	conf/isobake.vcl conf/nginx.conf

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(unitdir)' '$(DESTDIR)$(mandir)/man1' '$(config_folder)'
	for unit in $(UNITS); do \
		$(localize) $(srcdir)/systemd/$$unit >'$(DESTDIR)$(unitdir)'/$$unit && \
		chmod 644 '$(DESTDIR)$(unitdir)'/$$unit || exit; \
	done
	$(localize) $(srcdir)/docs/isobake.1 >'$(DESTDIR)$(mandir)/man1/isobake.1'
	chmod 644 '$(DESTDIR)$(mandir)/man1/isobake.1'
	test -e '$(config_folder)/isobake.conf' || \
		$(INSTALL_DATA) $(srcdir)/conf/isobake.conf '$(config_folder)'

# An edited configuration file is the operator's, so it stays.
uninstall-local:
	for unit in $(UNITS); do rm -f '$(DESTDIR)$(unitdir)'/$$unit; done
	rm -f '$(DESTDIR)$(mandir)/man1/isobake.1'
	if cmp -s $(srcdir)/conf/isobake.conf '$(config_folder)/isobake.conf'; then \
		rm '$(config_folder)/isobake.conf'; \
	fi
