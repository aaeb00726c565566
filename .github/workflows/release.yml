# A tag such as v1.2.0 releases the binaries, and publishes the lab on GitHub Pages.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binaries:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - run: go test ./...
        env:
          CGO_ENABLED: "0"
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
      - name: Export the site with a released binary, and no Go
        run: PATH=/nonexistent dist/rellab_linux_amd64_v1/rellab lab --export dist/site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist/site

  site:
    needs: binaries
    # A prerelease, such as v1.2.0-rc.1, leaves the site as it is.
    if: ${{ !contains(github.ref_name, '-') }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
