package io.kanban;

/** The values of {@link KanbanException#code()} that the library gives. Later releases add more. */
public final class ErrorCodes {
    /** The server's role lacks a privilege. */
    public static final String ACCESS_DENIED = "access_denied";

    /** An attachment could not be written. */
    public static final String ATTACHMENT_NOT_STORED = "attachment_not_stored";

    /** An attachment could not be read. */
    public static final String ATTACHMENT_UNREADABLE = "attachment_unreadable";

    /** A restore was refused, because attempts may be running. */
    public static final String ATTEMPTS_LIVE = "attempts_live";

    /** The file cannot be restored. */
    public static final String BAD_BACKUP = "bad_backup";

    /** Other programs have the board open, or keep changing it. */
    public static final String BOARD_IN_USE = "board_in_use";

    /** The target of a copy has content of its own. */
    public static final String BOARD_NOT_EMPTY = "board_not_empty";

    /** The board was removed while it was open. */
    public static final String BOARD_REMOVED = "board_removed";

    /** Another board took this one's place while it was open. */
    public static final String BOARD_REPLACED = "board_replaced";

    /** The board stayed locked for longer than the call waits. */
    public static final String BUSY = "busy";

    /** The token is not that of the task's open run. */
    public static final String CLAIM_LOST = "claim_lost";

    /** The board has been closed. */
    public static final String CLOSED = "closed";

    /** The write was committed, and then damage was found. */
    public static final String COMMITTED_BUT_DAMAGED = "committed_but_damaged";

    /** The connection that the URL asks for cannot be made. */
    public static final String CONNECTION_REFUSED = "connection_refused";

    /** A copy did not read back as it was written. */
    public static final String COPY_DIFFERS = "copy_differs";

    /** The dependencies would form a cycle. */
    public static final String CYCLE = "cycle";

    /** The board needs repair. */
    public static final String DAMAGED = "damaged";

    /** There is no room for the write. */
    public static final String DISK_FULL = "disk_full";

    /** A library that PostgreSQL boards need is not on the class path. */
    public static final String DRIVER_MISSING = "driver_missing";

    /** A program of an earlier release is in the way of an upgrade. */
    public static final String EARLIER_RELEASE = "earlier_release";

    /** The operation is not for a board on PostgreSQL. */
    public static final String FILE_BOARD_ONLY = "file_board_only";

    /** The target exists already. */
    public static final String FILE_EXISTS = "file_exists";

    /** A later release has upgraded the board. */
    public static final String FORMAT_TOO_NEW = "format_too_new";

    /** The task's command has to run, so it cannot be completed by hand. */
    public static final String HAS_COMMAND = "has_command";

    /** The hook has deliveries that wait for its URL or its command. */
    public static final String HOOK_IN_USE = "hook_in_use";

    /** The DataSource gave only a connection that is in a transaction. */
    public static final String IN_TRANSACTION = "in_transaction";

    /** A new search index lacks a task. */
    public static final String INDEX_INCOMPLETE = "index_incomplete";

    /** A bug in kanban. */
    public static final String INTERNAL = "internal";

    /** The thread was interrupted. */
    public static final String INTERRUPTED = "interrupted";

    /** A value is wrong, or beyond a limit. */
    public static final String INVALID_INPUT = "invalid_input";

    /** Reading or writing a file failed. */
    public static final String IO_ERROR = "io_error";

    /** The board has another journal mode than the one that was asked for. */
    public static final String JOURNAL_MODE = "journal_mode";

    /** Another task has the key. */
    public static final String KEY_TAKEN = "key_taken";

    /** The lane has unfinished tasks. */
    public static final String LANE_IN_USE = "lane_in_use";

    /** Another dispatcher holds the lock. */
    public static final String LOCK_HELD = "lock_held";

    /** The dispatcher's lock cannot be taken. */
    public static final String LOCK_UNUSABLE = "lock_unusable";

    /** The board was copied, but not all of its logs. */
    public static final String LOGS_NOT_COPIED = "logs_not_copied";

    /** The task has no such attachment. */
    public static final String NO_ATTACHMENT = "no_attachment";

    /** There is no such batch. */
    public static final String NO_BATCH = "no_batch";

    /** There is no board at that place. */
    public static final String NO_BOARD = "no_board";

    /** The server has no such database. */
    public static final String NO_DATABASE = "no_database";

    /** The task is not a delivery of that hook. */
    public static final String NO_DELIVERY = "no_delivery";

    /** There is no such hook. */
    public static final String NO_HOOK = "no_hook";

    /** There is no such lane. */
    public static final String NO_LANE = "no_lane";

    /** The resource has no settings to remove. */
    public static final String NO_RESOURCE = "no_resource";

    /** The task does not depend on the other. */
    public static final String NO_LINK = "no_link";

    /** The server wants a password, and none was found. */
    public static final String NO_PASSWORD = "no_password";

    /** SQLite's native library could not be loaded. */
    public static final String NO_SQLITE = "no_sqlite";

    /** There is no such task. */
    public static final String NO_TASK = "no_task";

    /** The database is another program's. */
    public static final String NOT_A_BOARD = "not_a_board";

    /** The task cannot be claimed now. */
    public static final String NOT_CLAIMABLE = "not_claimable";

    /** The task is in a transaction that has not been committed. */
    public static final String NOT_READABLE_YET = "not_readable_yet";

    /** The backup is of another board. */
    public static final String OTHER_BOARD = "other_board";

    /** The connection does not lead to the board. */
    public static final String OTHER_DATABASE = "other_database";

    /** The outbox's table cannot be used. */
    public static final String OUTBOX_FAILED = "outbox_failed";

    /** The write may or may not have been committed. */
    public static final String OUTCOME_UNKNOWN = "outcome_unknown";

    /** A change to many tasks failed after it had changed some. */
    public static final String PARTLY_CHANGED = "partly_changed";

    /** The board takes no writes. */
    public static final String READ_ONLY = "read_only";

    /** The schema holds something other than a board. */
    public static final String SCHEMA_IN_USE = "schema_in_use";

    /** The server reported a fault of its own. */
    public static final String SERVER_ERROR = "server_error";

    /** The server cannot be reached. */
    public static final String SERVER_UNREACHABLE = "server_unreachable";

    /** A program is adding work to the source of a copy. */
    public static final String SOURCE_IN_USE = "source_in_use";

    /** The task's repository has no such commit. */
    public static final String NO_COMMIT = "no_commit";

    /** The task's worktree has changed since that commit. */
    public static final String STALE_COMMIT = "stale_commit";

    /** The task has changed since that version. */
    public static final String STALE_VERSION = "stale_version";

    /** The task is running, so the call needs the token of its claim. */
    public static final String TOKEN_REQUIRED = "token_required";

    /** A value is larger than the database can store. */
    public static final String TOO_LARGE = "too_large";

    /** The caller's transaction conflicts with another, and must be run again. */
    public static final String TRANSACTION_CONFLICT = "transaction_conflict";

    /** Nothing usable could be recovered. */
    public static final String UNRECOVERABLE = "unrecoverable";

    /** A completion that awaits review cannot create tasks. */
    public static final String UNREVIEWED = "unreviewed";

    /** This version or set-up of SQLite could lose data. */
    public static final String UNSAFE_SQLITE = "unsafe_sqlite";

    /** The board cannot be used from here. */
    public static final String UNUSABLE = "unusable";

    /** A completion that awaits verification cannot create tasks. */
    public static final String UNVERIFIED = "unverified";

    /** The operation needs a later format. */
    public static final String UPGRADE_NEEDED = "upgrade_needed";

    /** The file system does not allow a write-ahead log. */
    public static final String WAL_UNAVAILABLE = "wal_unavailable";

    /** A dispatcher has workers that have not ended. */
    public static final String WORKERS_RUNNING = "workers_running";

    /** The server refused the password. */
    public static final String WRONG_PASSWORD = "wrong_password";

    /** The task's status does not allow the operation. */
    public static final String WRONG_STATUS = "wrong_status";

    /** A run has two steps of one name. */
    public static final String STEP_REPEATED = "step_repeated";

    /** A run tried to store a step that it has not begun. */
    public static final String STEP_NOT_BEGUN = "step_not_begun";

    /** A wait's name is that of a wait for something else. */
    public static final String WAIT_DIFFERS = "wait_differs";

    /** The task has no git worktree to show or to merge. */
    public static final String NO_WORKTREE = "no_worktree";

    /** The task's worktree is on another host. */
    public static final String OTHER_HOST = "other_host";

    /** A merge needs to be told its target. */
    public static final String NO_TARGET = "no_target";

    /** A merge's target does not exist. */
    public static final String NO_BRANCH = "no_branch";

    /** None of the work to merge is committed. */
    public static final String UNCOMMITTED = "uncommitted";

    /** A merge would bring along another task's commits, which are not approved. */
    public static final String BASE_NOT_DONE = "base_not_done";

    /** The git program failed. */
    public static final String GIT_FAILED = "git_failed";

    /** There is no schedule of that name. */
    public static final String NO_SCHEDULE = "no_schedule";

    /** A long backfill of the schedule has not been queued in full yet. */
    public static final String BACKFILL_UNDER_WAY = "backfill_under_way";

    private ErrorCodes() {}
}
