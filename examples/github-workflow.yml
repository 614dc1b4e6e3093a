# Copy to .github/workflows/astgate.yml. docs/ci.md explains it.
name: astgate
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
  security-events: write
jobs:
  astgate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          repository: YOUR-ORG/astgate # your copy of astgate; pin it with `ref`
          path: astgate
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: astgate/go.mod
          cache-dependency-path: astgate/go.sum
      - run: make -C astgate install
      - uses: actions/checkout@v5
        with:
          path: project
          fetch-depth: 2
          persist-credentials: false

      - id: gate
        name: Check what the change brings, under the base branch's policy
        if: github.event_name == 'pull_request'
        working-directory: project
        run: |
          base=HEAD^1 # HEAD is the pull request, merged into its base
          rm -f astgate.toml astgate-waivers.json # they may be links
          git cat-file blob "$base:astgate.toml" >astgate.toml
          git cat-file blob "$base:astgate-waivers.json" >astgate-waivers.json || echo "No waivers."
          astgate check --config astgate.toml --waivers astgate-waivers.json --changed "$base" --only-new --format github

      - id: scan
        name: Scan the whole branch
        if: github.event_name == 'push'
        working-directory: project
        run: |
          touch astgate-waivers.json
          astgate check --waivers astgate-waivers.json --format sarif . >../all.sarif || test -s ../all.sarif
          jq 'del(.runs[].results[] | select(.suppressions))' ../all.sarif >../open.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: github.event_name == 'push'
        with:
          sarif_file: open.sarif
          checkout_path: ${{ github.workspace }}/project
