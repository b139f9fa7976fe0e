package shop;

import java.util.*;

@SuppressWarnings({"a", "b"})
public sealed class Order<T extends Comparable<T>> extends Base implements Priced permits Gift {
    private static final String QUERY = """
        class InString { "
        """;
    int first = 1, second[] = {2, 3};
    Map<String, List<T>> lines = new HashMap<String, List<T>>();
    Runnable task = () -> { int local = '}'; };

    static { int once = 1; }

    protected Order(@Named("id") int id) throws Exception {}

    public <R> List<R>[] split(T... parts) {
        class Local { int hidden; }
        return null;
    }

    enum State {
        OPEN("o") { @Override boolean isDone() { return false; } },
        @Deprecated CLOSED("c");

        State(String code) {}
        boolean isDone() { return true; }
    }

    record Line(String sku, int count) {
        Line {}
    }

    interface Priced { default long price() { return 0; } }

    @interface Named { String value() default ""; }
}
