//! Arithmetic in a small finite field, for Reed-Solomon codes.
//!
//! The field has a prime power of elements. The digits of an element, in the base of that prime, are the coefficients
//! of a polynomial in `x`. Products are looked up in the list of the powers of `x`.

use itertools::Itertools;

pub(super) struct Field {
    pub size: u32,
    prime: u32,
    /// The powers of `x`, which are all the elements but 0.
    powers: Vec<u32>,
    /// For each element, its position among the powers.
    logarithms: Vec<usize>,
}

impl Field {
    /// The field of this size, if there is one.
    pub fn new(size: u32) -> Option<Self> {
        let prime = (2..=size).find(|&it| size.is_multiple_of(it))?;
        let mut field = Self { size, prime, powers: Vec::new(), logarithms: Vec::new() };
        (prime.pow(size.ilog(prime)) == size).then_some(())?;
        // Multiplying by `x` shifts the digits, and each unit that is shifted out stands for `carry`. The polynomials
        // form a field if, for some `carry`, the powers of `x` go through all of them but 0.
        field.powers = (1..size).find_map(|carry| {
            let times_x = |&it: &u32| {
                let (shifted, out) = (it * prime % size, it * prime / size);
                Some((0..out).fold(shifted, |sum, _| field.add(sum, carry)))
            };
            let mut powers =
                std::iter::successors(Some(1), times_x).take(size as usize).collect_vec();
            (powers.pop() == Some(1) && powers.iter().all_unique()).then_some(powers)
        })?;
        field.logarithms = vec![0; size as usize];
        for (logarithm, &power) in field.powers.iter().enumerate() {
            field.logarithms[power as usize] = logarithm;
        }
        Some(field)
    }

    pub fn add(&self, a: u32, b: u32) -> u32 {
        let units = std::iter::successors(Some(1), |it| Some(it * self.prime));
        units.take_while(|&it| it < self.size).map(|it| (a / it + b / it) % self.prime * it).sum()
    }

    pub fn times(&self, a: u32, b: u32) -> u32 {
        let logarithm = self.logarithms[a as usize] + self.logarithms[b as usize];
        if a == 0 || b == 0 { 0 } else { self.powers[logarithm % self.powers.len()] }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn there_is_a_field_for_each_prime_power_and_its_product_is_distributive() {
        let fields = (0..=32).filter_map(Field::new).collect_vec();
        let sizes = fields.iter().map(|it| it.size).collect_vec();
        assert_eq!(sizes, [2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 17, 19, 23, 25, 27, 29, 31, 32]);
        for it in fields {
            for (a, b, c) in iproduct!(0..it.size, 0..it.size, 0..it.size) {
                assert_eq!(it.times(a, it.add(b, c)), it.add(it.times(a, b), it.times(a, c)));
            }
        }
    }
}
