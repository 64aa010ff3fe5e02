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
      - run: juror verify problems --strict --junit verify.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: verify
          path: verify.xml
