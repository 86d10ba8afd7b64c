package io.kanban.contract;

import io.kanban.BoardOpener;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;

/** Every contract, for a back end to inherit whole. */
public abstract class BoardContracts {
    /** An opener for a board that does not exist yet. It may keep files in the directory. */
    protected abstract BoardOpener freshBoard(Path directory);

    @Nested
    class ScheduledFirings extends ScheduleContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class FiringQueues extends FiringQueueContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Creating extends CreationContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Editing extends EditContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Depending extends DependencyContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Claiming extends ClaimContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Types extends TypeContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Gates extends GateContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Time extends TimeContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Verdicts extends BatchContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class DownstreamRetries extends DownstreamContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class BulkChanges extends BulkContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class BatchCleanup extends BatchCleanupContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class LingeringWorkers extends LingeringContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Limiting extends LimitContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Supervising extends SupervisionContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Working extends WorkerContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class TypedJobs extends TypedJobContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class JobLogs extends JobLogContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class RunningReady extends RunReadyContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class ListedWorkers extends WorkerListContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class WorkerHolds extends WorkerHoldContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class WorkerFaults extends WorkerFaultContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class WorkerCloses extends WorkerCloseContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class StartConditions extends StartConditionContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class HookMatches extends HookContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Webhooks extends WebhookContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Summaries extends SummaryContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Subtasks extends SubtaskContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Waiting extends WaitContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class Stepping extends StepContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }

    @Nested
    class InHandlers extends HandlerFlowContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return BoardContracts.this.freshBoard(directory);
        }
    }
}
