# Read by build/linux/package.sh, in a folder where build/install.sh has filled usr/.
name: sightglass
arch: ${DEB_ARCH}
version: ${DEB_VERSION}
version_schema: none
section: devel
priority: optional
maintainer: The Sightglass authors
license: MIT
description: |
  see what passes between an AI client and its MCP servers
  Sightglass puts a recording proxy in front of an MCP server and shows its
  calls live. If a server will not start, it says why and repairs the entry.
depends:
  - libc6 (>= ${DEB_LIBC})
  - libgtk-3-0 | libgtk-3-0t64
  - libwebkit2gtk-4.1-0
contents:
  - src: usr
    dst: /usr
    type: tree
scripts:
  postremove: postrm.sh
