# Installing and packaging. The Makefile includes this.
PREFIX ?= /usr/local
DEB_DIR ?= build
INSTALLED := $(DESTDIR)$(PREFIX)

.PHONY: install deb

$(BUILD)/regbot.1: $(BUILD)/regbot deploy/package/manpage.py deploy/package/regbot.1.in
	$< help --json | $(PYTHON) deploy/package/manpage.py $(VERSION) > $@

install: $(BUILD)/regbot $(BUILD)/regbot.1 ## Install under DESTDIR and PREFIX (default /usr/local)
	install -D $(BUILD)/regbot "$(INSTALLED)/bin/regbot"
	install -D -m 644 $(BUILD)/regbot.1 "$(INSTALLED)/share/man/man1/regbot.1"
	install -D -m 644 deploy/package/completion.sh "$(INSTALLED)/share/bash-completion/completions/regbot"
	install -d "$(INSTALLED)/lib/systemd/system" "$(INSTALLED)/share/doc/regbot" "$(INSTALLED)/share/regbot"
	sed 's|^ExecStart=regbot|ExecStart=$(PREFIX)/bin/regbot|' deploy/systemd/regbot.service \
	  > "$(INSTALLED)/lib/systemd/system/regbot.service"
	install -D -m 644 deploy/systemd/regbot.sysusers "$(INSTALLED)/lib/sysusers.d/regbot.conf"
	cp -R README.md CHANGELOG.md docs "$(INSTALLED)/share/doc/regbot"
	cp -R templates "$(INSTALLED)/share/regbot"

deb: $(BUILD)/regbot $(BUILD)/regbot.1 ## Build a Debian package in DEB_DIR (default build)
	rm -rf $(DEB_DIR)/package
	umask 022 && $(MAKE) install DESTDIR=$(DEB_DIR)/package PREFIX=/usr && \
	  deploy/package/deb.sh $(DEB_DIR)/package $(VERSION) $(DEB_DIR)
