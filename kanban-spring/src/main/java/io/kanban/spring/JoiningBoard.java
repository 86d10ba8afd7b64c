package io.kanban.spring;

import io.kanban.Board;
import io.kanban.NewTask;
import io.kanban.Tasks;
import java.util.List;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;

/** The {@link Board} bean: the real board, except that creating and signalling go through a {@link TaskEnqueuer}. */
final class JoiningBoard {
    private JoiningBoard() {}

    static Board of(Board board, Function<Tasks, TaskEnqueuer> enqueuers) {
        Tasks tasks = joining(board.tasks(), enqueuers.apply(board.tasks()));
        return proxy(Board.class, board, call -> switch (call.getMethod().getName()) {
            case "tasks" -> tasks;
            case "actingAs" -> of(board.actingAs((String) call.getArguments()[0]), enqueuers);
            default -> call.proceed();
        });
    }

    @SuppressWarnings("unchecked")
    private static Tasks joining(Tasks tasks, TaskEnqueuer enqueuer) {
        return proxy(Tasks.class, tasks, call -> {
            Object[] given = call.getArguments();
            if (given.length == 0 || given[0] == null) {
                return call.proceed();
            }
            return switch (call.getMethod().getName()) {
                case "create" -> enqueuer.create((NewTask) given[0]);
                case "createAll" -> enqueuer.createAll((List<NewTask>) given[0]);
                case "signal" -> enqueuer.signal(given[0].toString(), (String) given[1], (String) given[2]);
                default -> call.proceed();
            };
        });
    }

    private static <T> T proxy(Class<T> type, T target, MethodInterceptor interceptor) {
        ProxyFactory factory = new ProxyFactory(type, interceptor);
        factory.setTarget(target);
        return type.cast(factory.getProxy(type.getClassLoader()));
    }
}
