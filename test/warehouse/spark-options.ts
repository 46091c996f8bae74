/** How Spark is started. The suite runs thousands of statements on a few rows each, and is tuned for that. */

const LIKE_DATABRICKS = {
  'spark.sql.extensions': 'io.delta.sql.DeltaSparkSessionExtension',
  'spark.sql.catalog.spark_catalog': 'org.apache.spark.sql.delta.catalog.DeltaCatalog',
  'spark.sql.sources.default': 'delta',
  'spark.sql.session.timeZone': 'UTC',
  'spark.sql.variable.substitute': false,
  // Delta's parser does not hand parameters on to Spark's, so they are bound in the plan instead.
  'spark.sql.legacy.parameterSubstitution.constantsOnly': true,
};

const LOCAL = {
  'spark.ui.enabled': false,
  'spark.driver.host': '127.0.0.1',
  'spark.driver.bindAddress': '127.0.0.1',
  'spark.sql.catalogImplementation': 'in-memory',
  'spark.hadoop.javax.jdo.option.ConnectionURL': 'jdbc:derby:memory:metastore;create=true',
  'spark.hadoop.fs.file.impl': 'com.globalmentor.apache.hadoop.fs.BareLocalFileSystem',
  'spark.sql.streaming.checkpointFileManagerClass':
    'org.apache.spark.sql.execution.streaming.checkpointing.FileSystemBasedCheckpointFileManager',
  // Commits exclude each other by a lock in the one JVM.
  'spark.delta.logStore.class': 'io.delta.storage.LocalLogStore',
};

const FOR_TINY_STATEMENTS = {
  'spark.sql.shuffle.partitions': 1,
  'spark.default.parallelism': 1,
  // VACUUM lists a table's files in this many tasks, by default 10,000.
  'spark.sql.sources.parallelPartitionDiscovery.parallelism': 1,
  'spark.sql.adaptive.enabled': false,
  'spark.sql.codegen.wholeStage': false,
  'spark.sql.codegen.factoryMode': 'NO_CODEGEN',
  'spark.sql.constraintPropagation.enabled': false,
  'spark.sql.optimizer.runtime.bloomFilter.enabled': false,
  'spark.sql.optimizer.dynamicPartitionPruning.enabled': false,
  'spark.sql.analyzer.failAmbiguousSelfJoin': false,
  'spark.sql.artifact.isolation.enabled': false,
  'spark.sql.ui.explainMode': 'simple',
  'spark.sql.maxPlanStringLength': 1024,
  'spark.sql.files.openCostInBytes': 1,
  'spark.sql.subexpressionElimination.enabled': false,
  'spark.sql.lightweightPlanChangeValidation': false,
  'spark.sql.dataFrameQueryContext.enabled': false,
  'spark.sql.execution.sortBeforeRepartition': false,
  'spark.sql.parquet.compression.codec': 'uncompressed',
  'spark.sql.ui.retainedExecutions': 10,
  'spark.ui.retainedJobs': 10,
  'spark.ui.retainedStages': 10,
  'spark.buffer.pageSize': '1m',
  'spark.databricks.delta.snapshotCache.storageLevel': 'MEMORY_ONLY',
  'spark.broadcast.compress': false,
  'spark.shuffle.compress': false,
  'spark.databricks.delta.snapshotPartitions': 1,
  'spark.databricks.delta.allFilesInCrc.enabled': false,
  'spark.databricks.delta.stats.collect': false,
  'spark.databricks.delta.merge.materializeSource': 'none',
  'spark.databricks.delta.properties.defaults.checkpointInterval': 1000,
};

const JVM = [
  '-XX:ReservedCodeCacheSize=512m',
  '-XX:+UseSerialGC',
  '-XX:+UseTransparentHugePages',
  '-XX:+UnlockDiagnosticVMOptions',
  // The optimising compiler gives back more time than it takes only in the libraries of Java and Scala.
  `-XX:CompilerDirectivesFile="${import.meta.dirname}/jvm/compiler-directives.json"`,
  '-XX:MaxInlineLevel=6',
  '-XX:-BytecodeVerificationRemote',
  '-XX:MaxJavaStackTraceDepth=24',
  '-Xms3g',
  '-Xss16m',
];

export function sparkArguments(classPath: string[], folder: string, port: number): string[] {
  const settings = {
    ...LIKE_DATABRICKS,
    ...LOCAL,
    ...FOR_TINY_STATEMENTS,
    'spark.log.level': 'WARN',
    'spark.sql.warehouse.dir': `${folder}/warehouse`,
    'spark.local.dir': `${folder}/scratch`,
  };
  const thriftServer = {
    'hive.server2.thrift.bind.host': '127.0.0.1',
    'hive.server2.thrift.port': port,
    'hive.server2.authentication': 'NOSASL',
    'hive.server2.enable.doAs': false,
    'hive.server2.logging.operation.enabled': false,
    'hive.exec.scratchdir': `${folder}/hive`,
  };
  const flags = (flag: string, values: object) =>
    Object.entries(values).flatMap(([name, value]) => [flag, `${name}=${value}`]);
  return [
    ...['--class', 'org.apache.spark.sql.hive.thriftserver.HiveThriftServer2', '--master', 'local[4]'],
    ...['--driver-memory', '3g', '--driver-class-path', classPath.join(':')],
    ...['--driver-java-options', [...JVM, `-Djava.io.tmpdir=${folder}`].join(' ')],
    ...flags('--conf', settings),
    'spark-internal',
    ...flags('--hiveconf', thriftServer),
  ];
}
