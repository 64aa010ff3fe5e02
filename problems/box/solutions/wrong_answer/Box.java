public class Box {
    private int room;

    public Box(int capacity) {
        room = capacity;
    }

    /** This refuses an item that just fits. */
    public boolean add(int size) {
        if (size >= room) {
            return false;
        }
        room -= size;
        return true;
    }

    public int room() {
        return room;
    }
}
