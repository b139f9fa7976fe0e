export const Row = <T,>({ item }: { item: T }) => <li>Don't {String(item)} (yet</li>;

export function List({ items }: Props) {
  const [open, setOpen] = useState<boolean>(false);
  return (
    <>
      <a href="//example.invalid" title='}'>see http://example.invalid</a>
      {open && items.map((item) => <Row key={item} item={item} />)}
    </>
  );
}

interface Props {
  items: string[];
}
