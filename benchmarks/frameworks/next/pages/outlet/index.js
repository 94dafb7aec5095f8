import Link from 'next/link';
import {listed} from '../../catalogue';
import {Cards} from '../../components/shop';

export const getServerSideProps = ({query}) => ({props: listed(Number(query.page ?? 1))});

export default function Outlet({products, page, pages}) {
  return (
    <main>
      <h1>Outlet</h1>
      <Cards products={products} folder="/outlet" />
      {page < pages && <Link href={`/outlet?page=${page + 1}`}>Next</Link>}
    </main>
  );
}
