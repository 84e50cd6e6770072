# Copy this to yarnsubmit.yaml, beside or above your job files, and put in your own addresses and paths.
# Every example here fits `prod`. `laptop` fits them too, except the Yarnfiles and yarn-8220.yaml, which need a cluster.
default: prod
profiles:
  prod:
    target: yarn
    # These three are otherwise read from HADOOP_CONF_DIR.
    resource_managers: ["https://rm1.example.com:8090", "https://rm2.example.com:8090"]
    webhdfs: ["https://nn1.example.com:9871", "https://nn2.example.com:9871"]
    history_server: https://history.example.com:19890
    ca_bundle: /etc/pki/hadoop-ca.pem
    queue: ml
    login: {principal: etl@EXAMPLE.COM, keytab: ~/etl.keytab}
    kerberos: {principal: etl/_HOST@EXAMPLE.COM, keytab: "file:///etc/security/keytabs/etl.keytab"}
    env:
      HADOOP_HOME: /hadoop-3.1.0
      HADOOP_HDFS_HOME: ""
      HADOOP_YARN_HOME: ""
      HADOOP_CONF_DIR: /etc/hadoop/conf
    site: {data_root: "hdfs://default/tmp"}
    volumes:
      tfdata: {host_path: /nfs/mnist, description: MNIST, owner: vision}
      logs: {host_path: /nfs/logs}
      workspace: {host_path: /nfs/workspace}
      images: {hdfs: /datasets/fashion-mnist}  # It is copied to each replica.
    scratch: {host_path: /nfs/scratch}  # New volumes are made here.
    placement_constraints: true  # The ResourceManager can place a role on a partition, or by an attribute.
    nodes:
      gpu_node=true: {partition: gpu}
      ssd_node=true: {attribute: disk=ssd}
    secrets:
      api-key: {hdfs: /user/etl/secrets/api-key}
  laptop:
    target: local
    volumes:
      tfdata: {host_path: ./data/mnist}
      logs: {host_path: ./logs}
      workspace: {host_path: ./workspace}
      images: {host_path: ./data/fashion-mnist}
