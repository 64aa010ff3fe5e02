import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

/** Ordinary tests for JUnit 4; those for JUnit 5 work too. Each runs in a process of its own. */
public class BoxTest {
    private final Box box = new Box(10);

    @Test
    public void exampleOfAdding() {
        assertTrue(box.add(4));
        assertEquals(6, box.room());
    }

    @Test
    public void refusesWhatIsTooLarge() {
        assertFalse(box.add(11));
        assertEquals(10, box.room());
    }

    @Test
    public void takesWhatJustFits() {
        assertTrue(box.add(10));
    }

    @Test
    public void fillsUpInSteps() {
        box.add(7);
        box.add(3);
        assertEquals(0, box.room());
    }
}
