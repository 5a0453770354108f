# A Prometheus for one cluster. Give each further cluster a job of its own, with a name that starts with "ordo".
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: ordo
    # For a cluster with TLS and tokens:
    # scheme: https
    # tls_config: {ca_file: ca.pem}
    # authorization: {credentials_file: monitor.token}
    static_configs:
      - targets: ["127.0.0.1:7400", "127.0.0.1:7401", "127.0.0.1:7402"]
