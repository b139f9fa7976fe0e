//! fn in_comment() {}
/* outer /* nested */ struct InComment; */
pub(crate) const BRACE: char = '{';
static mut TEXT: &'static str = r#"fn in_string() { " "#;

#[derive(Debug)]
pub struct Pool<'a, T: Fn(u8) -> u8, const N: usize = 4>
where
    T: Clone,
{
    pub(super) slots: [Option<&'a T>; N],
    r#type: Map<u8, Vec<u8>>,
}

struct Id(pub u32);

pub enum Event {
    Opened = 1 << 2,
    #[default]
    Moved(u8, u8),
    Closed { code: i32 },
}

pub unsafe trait Source: Send {
    type Item;
    const SIZE: usize;
    fn next(&mut self) -> Option<Self::Item>;
}

impl<'a, T> Drop for Pool<'a, T> {
    fn drop(&mut self) {
        struct Local;
        'outer: loop {
            break 'outer;
        }
    }
}

pub const unsafe extern "C" fn raw() -> impl Fn() -> u8 {
    || b'}'
}

macro_rules! make {
    ($name:ident) => {
        fn in_macro() {}
    };
}

extern "C" {
    fn abs(value: i32) -> i32;
}

mod inner {
    pub type Callback = fn(u8);
    pub union Bits {
        whole: u32,
    }
}
