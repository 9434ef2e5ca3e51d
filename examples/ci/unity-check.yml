# Copy this to .github/workflows in a game's repository. It needs no Unity Editor and no licence.
name: Unity check

on: pull_request

permissions:
  contents: read

env:
  # Set these two variables in the repository's settings: where scenegate's source is, and the commit to use.
  SOURCE: ${{ vars.SCENEGATE_SOURCE }}
  COMMIT: ${{ vars.SCENEGATE_COMMIT }}

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          # The pull request's merge commit and its parents. The first parent is the branch that it goes into.
          fetch-depth: 2
          # Add `lfs: true` if scenes, prefabs or .asset files are in Git LFS. Art and sound are not needed.
          persist-credentials: false
      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/scenegate
          key: scenegate-${{ runner.os }}-${{ env.COMMIT }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$SOURCE" --rev "$COMMIT" scenegate
      # Add --project FOLDER if the Unity project is not at the repository's root.
      - run: scenegate check --since HEAD^ --format github
