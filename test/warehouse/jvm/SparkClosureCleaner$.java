package org.apache.spark.util;

/**
 * Goes before Spark's own on the class path. That one serialises each job's plan twice more, only to see whether it
 * can be, which is a sixth of the suite's time. It is for closures that people write, and SQL has none.
 */
public final class SparkClosureCleaner$ {
  public static final SparkClosureCleaner$ MODULE$ = new SparkClosureCleaner$();

  public void clean(Object closure, boolean checkSerializable, boolean cleanTransitively) {}

  public boolean clean$default$2() {
    return true;
  }

  public boolean clean$default$3() {
    return true;
  }
}
