# The suite on real Elasticsearch servers, with security on. This workflow has not been run yet.
name: Elasticsearch

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - {server: 8.19.0, client: "8.19.*"}
          - {server: 9.3.0, client: "9.*"}
    services:
      elasticsearch:
        image: elasticsearch:${{ matrix.server }}
        ports: ["127.0.0.1:9200:9200"]
        env:
          discovery.type: single-node
          xpack.security.enabled: "true"
          xpack.security.http.ssl.enabled: "false"
          ELASTIC_PASSWORD: only-for-this-job
          ES_JAVA_OPTS: -Xms1g -Xmx1g
        options: >-
          --health-cmd "curl -fs -u elastic:only-for-this-job localhost:9200/_cluster/health"
          --health-interval 5s
          --health-retries 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -e '.[test]' 'elasticsearch==${{ matrix.client }}'
      - run: pytest -m 'not browser and not slow and not opensearch'
        env:
          ES_KW_TEST_URL: http://elastic:only-for-this-job@127.0.0.1:9200
