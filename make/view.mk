.PHONY: page page-tools

# What builds the page, and the Mermaid that tests draw with.
page-tools: page/node_modules/.ready

page/node_modules/.ready: page/package.json
	cd page && npm install --no-audit --no-fund --loglevel=error
	@touch $@

# The result is committed, so that installing the package needs no Node.
page: page-tools
	cd page && node build.js
