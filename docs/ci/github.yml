# Goes into .github/workflows/. Set the repository variable JUROR_GIT to the address of juror's source.
name: problems
on: [push, pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install juror
        env:
          JUROR_GIT: ${{ vars.JUROR_GIT }}
        run: cargo install --locked --git "$JUROR_GIT" juror
      - name: Keep builds and results, so that only what has changed is run
        uses: actions/cache@v4
        with:
          path: ~/.cache/juror
          key: juror-${{ github.sha }}
          restore-keys: juror-
      - run: juror verify problems --strict --junit verify.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: verify
          path: verify.xml
