#!/usr/bin/env bash
# Runs Trino on loopback with three catalogs: memory, hive (in a folder) and postgres, which fronts the test server.
# HTTPS is on the next port, for the account reader:secret.   Usage: trino-server.sh CONDA_PREFIX PORT FOLDER
set -euo pipefail
prefix=$1 port=$2
cd "$3"
mkdir -p etc/catalog plugin hive
for name in memory hive postgresql password-authenticators; do ln -s "$prefix/opt/trino-server/plugin/$name" plugin/; done

openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout etc/key.pem -out etc/cert.pem 2>/dev/null
cat etc/key.pem etc/cert.pem >etc/tls.pem
echo "reader:1000:00:$(python3 -c "import hashlib; print(hashlib.pbkdf2_hmac('sha1', b'secret', b'\0', 1000).hex())")" >etc/passwords
printf '%s\n' password-authenticator.name=file file.password-file=etc/passwords >etc/password-authenticator.properties

cat >etc/config.properties <<END
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
discovery.uri=http://127.0.0.1:$port
http-server.http.port=$port
http-server.https.enabled=true
http-server.https.port=$((port + 1))
http-server.https.keystore.path=etc/tls.pem
http-server.authentication.type=PASSWORD
http-server.authentication.allow-insecure-over-http=true
http-server.log.enabled=false
internal-communication.shared-secret=$(openssl rand -hex 32)
query.min-expire-age=5s
query.max-history=20
# The tables are tiny, so whatever spreads work or watches it only costs time.
task.concurrency=1
task.max-worker-threads=4
query.max-hash-partition-count=1
query.min-hash-partition-count=1
join-distribution-type=BROADCAST
optimizer.join-reordering-strategy=ELIMINATE_CROSS_JOINS
optimizer.optimize-hash-generation=false
distributed-sort=false
enable-dynamic-filtering=false
redistribute-writes=false
scale-writers=false
task.scale-writers.enabled=false
task.status-refresh-max-wait=10s
task.info-update-interval=10s
task.cpu-timer-enabled=false
collect-plan-statistics-for-all-queries=false
log.levels-file=etc/log.properties
END
echo io.trino.event=WARN >etc/log.properties
printf '%s\n' connector.name=memory >etc/catalog/memory.properties
printf '%s\n' connector.name=hive hive.metastore=file "hive.metastore.catalog.dir=file://$PWD/hive" hive.security=allow-all \
  >etc/catalog/hive.properties
printf '%s\n' connector.name=postgresql connection-url=jdbc:postgresql://127.0.0.1:35432/postgres connection-user=postgres \
  >etc/catalog/postgres.properties

exec "$prefix/bin/java" -Xms1500m -Xmx1500m -XX:MetaspaceSize=500m -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m \
  -Djdk.attach.allowAttachSelf=true -Dfile.encoding=UTF-8 -Dconfig=etc/config.properties \
  -cp "$prefix/opt/trino-server/lib/*" io.trino.server.TrinoServer
