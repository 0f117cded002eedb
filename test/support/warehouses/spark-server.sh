#!/usr/bin/env bash
# Runs Spark's Thrift server on loopback, for the password "secret".   Usage: spark-server.sh JAVA_PREFIX SPARK_HOME PORT FOLDER
set -euo pipefail
export JAVA_HOME=$1/lib/jvm SPARK_HOME=$2 SPARK_LOCAL_IP=127.0.0.1 LANG=C.UTF-8
port=$3
cd "$4"

cat >Login.java <<'END'
public class Login implements org.apache.hive.service.auth.PasswdAuthenticationProvider {
  public void Authenticate(String user, String password) throws javax.security.sasl.AuthenticationException {
    if (!password.equals("secret")) throw new javax.security.sasl.AuthenticationException();
  }
}
END
"$JAVA_HOME/bin/javac" -proc:none -cp "$(echo "$SPARK_HOME"/jars/spark-hive-thriftserver*.jar)" Login.java

# The tables are tiny, so whatever prepares for large ones only costs time.
cat >spark.conf <<END
spark.master local[2]
spark.driver.memory 2g
spark.driver.bindAddress 127.0.0.1
spark.driver.extraClassPath $PWD
spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Xms2g -XX:MetaspaceSize=500m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote
spark.ui.enabled false
spark.ui.retainedJobs 10
spark.ui.retainedStages 10
spark.sql.ui.retainedExecutions 10
spark.sql.thriftserver.ui.retainedStatements 10
spark.sql.thriftserver.ui.retainedSessions 10
spark.log.level ERROR
spark.sql.catalogImplementation in-memory
spark.sql.shuffle.partitions 1
spark.default.parallelism 1
spark.sql.adaptive.enabled false
spark.sql.codegen.wholeStage false
spark.sql.codegen.factoryMode NO_CODEGEN
spark.broadcast.compress false
spark.broadcast.checksum false
spark.shuffle.compress false
spark.shuffle.checksum.enabled false
spark.sql.parquet.compression.codec none
spark.sql.constraintPropagation.enabled false
spark.sql.ui.explainMode simple
spark.sql.artifact.isolation.enabled false
END

exec "$SPARK_HOME/bin/spark-submit" --properties-file spark.conf \
  --class org.apache.spark.sql.hive.thriftserver.HiveThriftServer2 spark-internal \
  --hiveconf hive.server2.thrift.bind.host=127.0.0.1 --hiveconf "hive.server2.thrift.port=$port" \
  --hiveconf hive.server2.authentication=CUSTOM --hiveconf hive.server2.custom.authentication.class=Login \
  --hiveconf hive.server2.enable.doAs=false --hiveconf hive.server2.logging.operation.enabled=false \
  --hiveconf "hive.exec.scratchdir=$PWD/scratch" --hiveconf "hive.exec.local.scratchdir=$PWD/local"
