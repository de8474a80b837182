# For trying es-kw on one machine: the clusters have no password, so every port is on loopback.
#
#   docker compose --profile opensearch up -d --wait       # or --profile elasticsearch, not both
#   (load an index at http://localhost:9200)
#   docker compose run --rm watch reindex news --field text --title-field title
#   INDEX=news docker compose up watch serve               # search page at http://localhost:8000
#   docker compose up proxy                                # your application at http://localhost:9201
#
# For a cluster of your own, leave out the profile and set CLUSTER_URL and the credentials.
name: es-kw

x-cluster: &cluster
  ports: ["127.0.0.1:9200:9200"]
  networks:
    default:
      aliases: [cluster]
  healthcheck:
    test: [CMD, curl, -fs, "http://localhost:9200/_cluster/health?wait_for_status=yellow"]
    interval: 5s
    start_period: 2m

x-es-kw: &es-kw
  build: .
  profiles: [es-kw]
  init: true
  restart: on-failure:3
  cap_drop: [ALL]
  environment:
    # Not ES_KW_URL: the localhost in your shell's value would be the container itself.
    ES_KW_URL: ${CLUSTER_URL:-http://cluster:9200}
    ES_KW_USER:
    ES_KW_PASSWORD:
    ES_KW_API_KEY:
    ES_KW_FINGERPRINT:
    ES_KW_TOKEN:

services:
  elasticsearch:
    <<: *cluster
    profiles: [elasticsearch]
    image: docker.elastic.co/elasticsearch/elasticsearch:9.3.0
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]

  opensearch:
    <<: *cluster
    profiles: [opensearch]
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    volumes: ["opensearch:/usr/share/opensearch/data"]

  watch:
    <<: *es-kw
    command: [watch, "${INDEX:-news}"]

  serve:
    <<: *es-kw
    # Public only within the compose network; the host reaches it on loopback alone.
    command: [serve, "${INDEX:-news}", --host, 0.0.0.0, --public]
    ports: ["127.0.0.1:8000:8000"]

  proxy:
    <<: *es-kw
    # It takes no credentials: each caller sends its own. Other containers call it http://proxy:9201.
    environment:
      ES_KW_URL: ${CLUSTER_URL:-http://cluster:9200}
      ES_KW_FINGERPRINT:
    command: [proxy, --host, 0.0.0.0, --allow-host, proxy]
    ports: ["127.0.0.1:9201:9201"]

volumes:
  elasticsearch:
  opensearch:
