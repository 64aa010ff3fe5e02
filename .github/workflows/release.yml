# Pushing a tag such as v0.2.0 builds static binaries, and attaches them to a draft release.
name: release
on:
  push:
    tags: ["v[0-9]*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: .ci/static.sh release dist/juror
      - name: Check that the tag names this version
        run: test "$(dist/juror --version)" = "juror ${GITHUB_REF_NAME#v}"
      - name: Judge right and wrong programs with it
        run: dist/juror verify problems/sum problems/guess-number --strict
      - name: Pack it
        run: |
          cp LICENSE dist
          tar --create --gzip --directory dist --file "juror-$(uname -m)-linux.tar.gz" juror LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: juror-*.tar.gz
          if-no-files-found: error
  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum juror-*.tar.gz > SHA256SUMS
      - name: Make the draft
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: >-
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "juror ${GITHUB_REF_NAME#v}"
          --notes "See CHANGELOG.md." juror-*.tar.gz SHA256SUMS
