/// Values that JavaScript refers to by number, which costs less on each call than a wasm-bindgen class.
pub struct Slots<T> {
    values: Vec<Option<T>>,
    free: Vec<u32>,
}

impl<T> Slots<T> {
    pub const EMPTY: Self = Self { values: Vec::new(), free: Vec::new() };

    pub fn insert(&mut self, value: T) -> u32 {
        let handle = self.free.pop().unwrap_or_else(|| {
            self.values.push(None);
            self.values.len() as u32 - 1
        });
        self.values[handle as usize] = Some(value);
        handle
    }

    #[inline(always)]
    pub fn get(&mut self, handle: u32) -> &mut T {
        wasm_bindgen::UnwrapThrowExt::unwrap_throw(self.values.get_mut(handle as usize).and_then(Option::as_mut))
    }

    pub fn remove(&mut self, handle: u32) {
        if self.values.get_mut(handle as usize).and_then(Option::take).is_some() {
            self.free.push(handle);
        }
    }
}
