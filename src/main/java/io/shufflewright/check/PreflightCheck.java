package io.shufflewright.check;

/** What must hold on every host before {@code apply} or {@code rollback} changes any. */
public enum PreflightCheck implements Check {
    RESOURCEMANAGER_REACHABLE,
    HOST_LOGIN,
    HOST_DISTINCT,
    HOST_IDLE,
    HOST_JOURNAL,
    CLUSTER_LOCK,
    FILE_READABLE,
    FILE_WRITABLE,
    FILE_MERGE,
    FILE_MANAGED,
    DISK_SPACE,
    CLIENTS_EXIST,
    INVENTORY_COMPLETE,
    GATE_OBSERVABLE,
    NO_NODEMANAGER_RUNS,
    RESTART_OWED,
    RESTART_METHOD,
    PORT_FREE,
    SERVICE_OVERLAY,
    SERVICE_OUTAGE,
    JAR_PRESENT,
    JAR_JAVA,
    JAR_SECOND_COPY,
    RECOVERY_FOLDER,
    EXECUTOR_CEILING,
    RUN_UNDOABLE
}
