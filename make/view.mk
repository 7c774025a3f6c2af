.PHONY: page page-tools

# What builds the page, and the Mermaid that tests draw with.
page-tools: page/node_modules/.ready

page/node_modules/.ready: page/package.json
	cd page && npm install --no-audit --no-fund --loglevel=error
	@touch $@

# Installing the package does this too, if the page is missing and npm is there.
page: page-tools
	cd page && node build.js
