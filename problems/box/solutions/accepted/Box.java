public class Box {
    private int room;

    public Box(int capacity) {
        room = capacity;
    }

    /** Returns whether the item fits. One that does not is left out. */
    public boolean add(int size) {
        if (size > room) {
            return false;
        }
        room -= size;
        return true;
    }

    public int room() {
        return room;
    }
}
