name: Goldens
on: [push, pull_request]

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - run: cargo install --locked --no-default-features --git "$SOURCE" --root tool
        env:
          SOURCE: ${{ vars.PALLETVIEW_GIT }}
      - uses: actions/upload-artifact@v4
        with: { name: palletview, path: tool/bin/palletview }

  shoot:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix: { shard: [1, 2, 3, 4] }
    steps:
      - uses: actions/checkout@v4
        with: { lfs: true }
      - uses: actions/download-artifact@v4
        with: { name: palletview }
      - run: sudo apt-get update && sudo apt-get install -y mesa-vulkan-drivers
      - run: chmod +x palletview && ./palletview test --shard ${{ matrix.shard }}/4 --report report
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: { name: "shard-${{ matrix.shard }}", path: report }

  report:
    needs: shoot
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
      - run: chmod +x palletview/palletview && palletview/palletview test --merge shard-1 shard-2 shard-3 shard-4 --report report --junit report/junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: { name: report, path: report }
