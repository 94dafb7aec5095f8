import {useState} from 'react';
import {useSearch} from '../../components/search';
import {Cards} from '../../components/shop';

export default function Live() {
  const [page, turn] = useState(1);
  const answer = useSearch({page});
  if (!answer) return <main>Loading…</main>;
  return (
    <main>
      <Cards products={answer.products} folder="/live" />
      <span>Page {answer.page} of {answer.pages}</span>
      <button disabled={page === answer.pages} onClick={() => turn(page + 1)}>Next</button>
    </main>
  );
}
